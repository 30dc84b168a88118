// Package trust keeps the person's consent to what a repository's rules run.
//
// Consent is to one command, in one folder of one repository, with the content
// of the repository's scripts that it names. It is kept in the user's own
// folder, where no clone can put it. Nothing here starts a process.
package trust

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kelpie/engine/disk"
	"kelpie/engine/memo"
	"kelpie/engine/store"
	"kelpie/rules"
	"kelpie/rules/bounded"
	"kelpie/rules/fspath"
)

const (
	// maxVersions is how many contents of one file stay trusted, so that
	// worktrees on different branches do not take consent from each other.
	maxVersions = 16
	maxRecord   = 16 << 20
)

// A Request is what one rule would run.
type Request struct {
	Rule  *rules.Rule
	Files []File // in the order of their names

	repository string
	path       string // of the record
	record     record
}

// A File is one of the repository's scripts.
type File struct {
	Name    string // from the top of the work tree
	Trusted bool   // with the content that it has now

	digest string
}

// A record is the consent to one command.
type record struct {
	Version    int                 `json:"version"`
	Repository string              `json:"repository"`
	Commands   []string            `json:"commands"`
	Files      map[string][]string `json:"files"` // digests, oldest first
}

// Examine returns what the rule needs consent for. It is nil if the rule runs
// nothing, or is the user's own and runs nothing of the repository's.
func Examine(set *rules.Set, rule *rules.Rule) *Request { return ExamineCopy(set, rule, set.Top) }

// ExamineCopy is Examine for a run in a copy of the project, at top, whose
// scripts may be other versions.
func ExamineCopy(set *rules.Set, rule *rules.Rule, top string) *Request {
	scripts := rule.Scripts()
	if scripts == nil {
		return nil
	}
	request := &Request{Rule: rule, repository: repositoryOf(set)}
	folder := fspath.Relative(set.Top, rule.Origin.Root)
	terms, dir := []string{folder}, rule.Origin.Root
	if fspath.Within(set.Top, dir) {
		dir = filepath.Join(top, folder)
	}
	found, isLinter := search{top: top, digests: map[string]string{}}, false
	for _, script := range scripts {
		limits := script.Sandbox
		terms = append(terms, fmt.Sprintf("%q %q %t %#v", script.Line, script.Words, limits.NoNetwork, limits.Writable))
		if script.Linter != "" {
			terms, isLinter = append(terms, fmt.Sprintf("%q %q", script.Linter, script.Args)), true
		}
		found.script(dir, script)
	}
	// A linter is taken from the repository if it is installed there.
	if rule.Origin.Own() && len(found.digests) == 0 && !isLinter {
		return nil
	}
	request.path = filepath.Join(folderOf(request.repository), memo.KeyOf(terms...).String()+".json")
	request.record = read(request.path)
	for name, digest := range found.digests {
		request.Files = append(request.Files, File{name, slices.Contains(request.record.Files[name], digest), digest})
	}
	slices.SortFunc(request.Files, func(a, b File) int { return strings.Compare(a.Name, b.Name) })
	return request
}

// read takes a record that is missing or damaged for no consent.
func read(path string) (held record) {
	data, err := bounded.ReadFile(path, maxRecord, "")
	if err != nil || json.Unmarshal(data, &held) != nil || held.Version != store.Trust.Version {
		return record{}
	}
	return held
}

// Err says why the rule may not run, or is nil if it may. A nil Request may.
func (r *Request) Err() error {
	const mend = "run `kelpie trust` to review it, or pass --trust in CI"
	if r == nil {
		return nil
	}
	if r.record.Version == 0 {
		return errors.New("its command is not trusted; " + mend)
	}
	if index := slices.IndexFunc(r.Files, func(file File) bool { return !file.Trusted }); index >= 0 {
		return fmt.Errorf("%s has changed since it was trusted; %s", r.Files[index].Name, mend)
	}
	return nil
}

// Altered returns the files, from the top of the work tree, for whose sake
// consent that was once given has lapsed.
func (r *Request) Altered() (names []string) {
	if r == nil || r.record.Version == 0 {
		return nil
	}
	for _, file := range r.Files {
		if !file.Trusted {
			names = append(names, strings.TrimSuffix(file.Name, scriptsOnly))
		}
	}
	return names
}

// Grant records consent to the request as it was when examined, so a file that
// changed while the person was reading stays untrusted.
func (r *Request) Grant() error {
	if r == nil {
		return nil
	}
	next := record{Version: store.Trust.Version, Repository: r.repository, Files: read(r.path).Files}
	if next.Files == nil {
		next.Files = map[string][]string{}
	}
	for _, script := range r.Rule.Scripts() {
		next.Commands = append(next.Commands, script.String())
	}
	for _, file := range r.Files {
		if digests := next.Files[file.Name]; !slices.Contains(digests, file.digest) {
			next.Files[file.Name] = append(digests[max(len(digests)-maxVersions+1, 0):], file.digest)
		}
	}
	data, err := json.MarshalIndent(next, "", "  ")
	if err != nil {
		return err
	}
	return disk.WritePrivate(r.path, append(data, '\n'))
}

// Revoke withdraws all consent for a repository and its worktrees.
func Revoke(set *rules.Set) error { return os.RemoveAll(Folder(set)) }

// Folder is where the consent for a repository is kept, or would be.
func Folder(set *rules.Set) string { return folderOf(repositoryOf(set)) }

func folderOf(repository string) string {
	return store.Trust.Path(memo.KeyOf(repository).String()[:32])
}

// repositoryOf names a repository by the git folder that its worktrees share.
func repositoryOf(set *rules.Set) string {
	if set.Repo == "" {
		return set.Top
	}
	return cmp.Or(fspath.WorkTreeAt(set.Repo).Common, filepath.Join(set.Repo, ".git"))
}
