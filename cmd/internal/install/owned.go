package install

import (
	"bytes"
	"embed"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/zeebo/xxh3"

	"kelpie/cmd/internal/agent"
)

// Plug-ins, scripts and skills are whole files of kelpie's. Each ends in a seal over
// its text, so that in any clone a file that someone has edited can be told from
// one of an older version, and is neither replaced nor removed.

const sealWords = "Written by kelpie install, version 1, seal "

func sealed(path string, text []byte) []byte {
	seal := fmt.Sprintf("%s%016x", sealWords, xxh3.Hash(text))
	switch filepath.Ext(path) {
	case ".ts":
		return fmt.Appendf(bytes.Clone(text), "// %s\n", seal)
	case "", ".ps1":
		return fmt.Appendf(bytes.Clone(text), "# %s\n", seal)
	default:
		return fmt.Appendf(bytes.Clone(text), "<!-- %s -->\n", seal)
	}
}

// unixLines undoes what git may do to a file on Windows.
func unixLines(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }

func intact(path string, text []byte) bool {
	text = unixLines(text)
	body := text[:bytes.LastIndexByte(bytes.TrimSuffix(text, []byte("\n")), '\n')+1]
	return bytes.Equal(sealed(path, body), text)
}

//go:embed plugins/*.ts
var plugins embed.FS

// commandLine starts the line of bridge.ts that says how to start kelpie.
const commandLine = "const command: readonly [string, ...string[]] = "

// pluginText joins the bridge and the agent's plug-in, since an agent loads
// every file in its folder as a plug-in of its own.
func pluginText(a *agent.Agent, l launcher) []byte {
	command, _ := json.Marshal(append([]string{l.program}, l.arguments(a.Name)...)) // strings always encode
	var text []byte
	for _, name := range []string{"bridge.ts", a.Settings.Plugin} {
		part, _ := plugins.ReadFile("plugins/" + name) // embedded
		for line := range strings.Lines(string(unixLines(part))) {
			switch {
			case strings.HasPrefix(line, commandLine):
				line = commandLine + string(command) + ";\n"
			case strings.HasSuffix(line, "from \"./bridge\";\n"):
				line = ""
			case name == "bridge.ts":
				line = strings.TrimPrefix(line, "export ")
			}
			text = append(text, line...)
		}
	}
	return text
}

// pluginCommand reads back how an installed plug-in starts kelpie.
func pluginCommand(text []byte, name agent.Name) (command []string) {
	_, rest, _ := bytes.Cut(text, []byte(commandLine))
	err := json.UnmarshalDecode(jsontext.NewDecoder(bytes.NewReader(rest)), &command)
	if err != nil || !strings.Contains(strings.Join(command, " "), signature(name)) {
		return nil
	}
	return command
}

// eachSkill visits the skills' files by their path in a skills folder.
func eachSkill(skills fs.FS, visit func(name string, text []byte) error) error {
	return fs.WalkDir(skills, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(skills, name)
		if err != nil {
			return err
		}
		return visit(name, unixLines(text))
	})
}
