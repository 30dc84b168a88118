package setup

import (
	"cmp"
	_ "embed" // for the templates
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"kelpie/rules/bounded"
	"kelpie/rules/fspath"
)

const (
	preCommitFile = ".pre-commit-config.yaml"
	workflowFile  = ".github/workflows/kelpie.yml"
	tidyFile      = ".github/workflows/kelpie-tidy.yml"
)

var (
	//go:embed gate/pre-commit.yml
	preCommitHook string
	//go:embed gate/workflow.yml
	workflowTemplate string
	//go:embed gate/tidy.yml
	tidyTemplate string
	//go:embed gate/env.yml
	envTemplate string
	//go:embed gate/setup.yml
	setupTemplate string
)

// checkSource refuses what must not go into a committed workflow.
func checkSource(source string) error {
	address, err := url.Parse(source)
	if err == nil && address.User != nil && strings.HasPrefix(address.Scheme, "http") {
		return errors.New("--source holds a user name or token, which would be committed; give the URL without it")
	}
	if strings.Contains(source, "${{") {
		return fmt.Errorf("--source %q is not a git URL", source)
	}
	return nil
}

// gate plans the files that fail a commit and a pull request on new findings.
// linters are those that will be in force.
func (p *Plan) gate(linters []*Linter) {
	if p.create(preCommitFile, "repos:\n"+preCommitHook) {
		p.Steps = append(p.Steps, "Run `pre-commit install` in each clone, with kelpie on PATH.")
	} else if !p.stack.says("kelpie", preCommitFile) {
		p.Steps = append(p.Steps,
			"Add this to the repos in "+preCommitFile+":\n"+strings.TrimRight(preCommitHook, "\n"))
	}

	if !p.workflow(workflowFile, workflowTemplate, linters) && !p.stack.says("kelpie check", workflowFile) {
		p.Steps = append(p.Steps,
			workflowFile+" does not run `kelpie check`. Rename it and run `kelpie init --gate` again.")
	}
	if p.Tidy && p.workflow(tidyFile, tidyTemplate, linters) {
		p.Steps = append(p.Steps, "In the repository's settings on GitHub, let Actions create pull requests.")
	}
}

// workflow plans one that builds kelpie and installs the linters, unless its file exists.
func (p *Plan) workflow(file, template string, linters []*Linter) (created bool) {
	setup := strings.ReplaceAll(setupTemplate, "@FILE@", file)
	for _, linter := range linters {
		for _, line := range linter.installs {
			if step := "      - run: " + line + "\n"; !strings.Contains(setup, step) {
				setup += step
			}
		}
	}
	source, ref, _ := strings.Cut(p.Source, "#")
	env := strings.NewReplacer("@SOURCE@", strconv.Quote(source), "@REF@", strconv.Quote(cmp.Or(ref, "HEAD")))
	created = p.create(file, strings.NewReplacer(
		"@BRANCHES@", strings.Join(mainBranches(p.stack.root), ", "),
		"@ENV@", env.Replace(envTemplate),
		"@SETUP@", setup,
	).Replace(template))
	if created && source == "" || !created && p.stack.says(`KELPIE_SOURCE: ""`, file) {
		p.Steps = append(p.Steps,
			"Set KELPIE_SOURCE in "+file+" to the git URL of kelpie's source. The workflow fails until you do.")
	}
	return created
}

// mainBranches adds the remote's default branch to the usual names.
func mainBranches(repo string) []string {
	branches := []string{"main", "master"}
	_, common := fspath.GitFolders(repo)
	head, _ := bounded.ReadFile(filepath.Join(common, "refs", "remotes", "origin", "HEAD"), 1<<16, "")
	name, ok := strings.CutPrefix(strings.TrimSpace(string(head)), "ref: refs/remotes/origin/")
	if ok && !slices.Contains(branches, name) {
		branches = append(branches, strconv.Quote(name))
	}
	return branches
}
