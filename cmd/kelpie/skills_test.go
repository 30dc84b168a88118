package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path"
	"regexp"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"kelpie/cmd/internal/skills"
)

// skillProject is a repository in which a person has installed kelpie and written one rule.
const skillProject = `git init -q
printf 'import requests\nprint(requests.get("u"))\n' > app.py
kelpie install --agent claude-code
kelpie rule add --id no-print --lang python --pattern 'print($$$A)' --message 'Log it.'
`

// TestSkillsShowCommandsThatWork runs a skill's sh blocks in order, and then
// looks up each command and flag that its sentences name.
func TestSkillsShowCommandsThatWork(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the skills' commands are for a POSIX shell")
	}
	files, _ := fs.Glob(skills.Files, "*/SKILL.md")
	if len(files) == 0 {
		t.Fatal("there are no skills")
	}
	blocks, inline := regexp.MustCompile("(?s)```sh\n(.*?)```"), regexp.MustCompile("`(kelpie [^`]+)`")
	for _, file := range files {
		t.Run(path.Dir(file), func(t *testing.T) {
			t.Parallel()
			text, _ := skills.Files.ReadFile(file)
			var header struct{ Name, Description string }
			if err := yaml.Unmarshal([]byte(strings.Split(string(text), "---\n")[1]), &header); err != nil ||
				header.Name != path.Dir(file) || header.Description == "" {
				t.Errorf("the front matter is %+v, %v", header, err)
			}
			script := "set -ex\n" + skillProject
			for _, block := range blocks.FindAllStringSubmatch(string(text), -1) {
				script += block[1]
			}
			for _, mention := range inline.FindAllStringSubmatch(string(text), -1) {
				command, flag, _ := strings.Cut(mention[1], " --")
				script += command + " --help | grep -q -e '^  " + command + "'\n" + command +
					" --help | grep -q -e '--" + flag + "'\n"
			}
			shell := exec.Command("sh", "-c", script)
			shell.Dir, shell.Env = t.TempDir(), append(homeVariables(t.TempDir()), "PATH="+os.Getenv("PATH"))
			if output, err := shell.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, output)
			}
		})
	}
}
