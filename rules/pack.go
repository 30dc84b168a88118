package rules

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// A Pack is a bundle of rules that a configuration lists.
type Pack struct {
	Name string
	Pin         // empty unless it comes from git; Commit is empty until it is locked
	Path string // of the pack within its git repository

	Listed Origin // the entry that lists it
	Folder string // where it is or, once fetched, will be
	Loaded bool
}

// A Pin is a git repository, a branch or tag of it, and the commit that it led to.
type Pin struct {
	Git    string `yaml:"git"`
	Ref    string `yaml:"ref,omitempty"`
	Commit string `yaml:"commit"`
}

// Address is Git without a login, for all but the fetch itself: to print, to store and to compare.
func (p Pin) Address() string {
	address, _ := CutLogin(p.Git)
	return address
}

// CutLogin takes the parts that may be secret out of a URL. A token often stands in the place of the user's name, so
// only ssh keeps that. This is not net/url, which refuses a password that was not escaped.
func CutLogin(url string) (address string, secrets []string) {
	scheme, rest, isURL := strings.Cut(url, "://")
	if !isURL {
		return url, nil
	}
	host, _, _ := strings.Cut(rest, "/")
	at := strings.LastIndex(host, "@")
	if _, port, _ := strings.Cut(host, ":"); at < 0 && strings.Trim(port, "0123456789") != "" && host[0] != '[' {
		at = strings.LastIndex(rest, "@") // the password holds a slash
	}
	login, place := rest[:max(at, 0)], rest[at+1:]
	user, password, _ := strings.Cut(login, ":")
	var query string
	if scheme != "file" {
		place, query, _ = strings.Cut(place, "?")
	}
	if scheme == "ssh" && user != "" {
		place, user = user+"@"+place, ""
	}
	return scheme + "://" + place, slices.DeleteFunc([]string{query, password, user}, func(s string) bool {
		return s == ""
	})
}

// Check refuses an entry that could lead out of the user's pack folders, or
// that git would take for an option or for a program to run.
func (p Pack) Check() error {
	scheme, _, hasScheme := strings.Cut(p.Git, "://")
	switch {
	case !IsPlainName(p.Name):
		return fmt.Errorf("%q cannot name a pack; use letters, digits and - _ . only", Pin{Git: p.Name}.Address())
	case p.Git == "" && p.Ref+p.Path != "":
		return fmt.Errorf("pack %q has a ref or path but no \"git\"; add the repository's URL", p.Name)
	case strings.HasPrefix(p.Git, "-"), strings.ContainsFunc(p.Git, isControl),
		hasScheme && !slices.Contains([]string{"https", "ssh", "file"}, scheme),
		!hasScheme && strings.Contains(p.Git, "::"):
		return fmt.Errorf("%q is not an address to fetch from; use https://, ssh://, user@host:path or a folder",
			p.Address())
	case strings.ContainsFunc(p.Ref, isControl), strings.ContainsAny(p.Ref, " :*"), strings.IndexAny(p.Ref, "-+^") == 0:
		return fmt.Errorf("%q is not a branch, tag or commit", p.Ref)
	case p.Path != "" && !filepath.IsLocal(p.Path):
		return fmt.Errorf("the path %q leads out of the pack's repository", p.Path)
	}
	return nil
}

func isControl(r rune) bool { return r < ' ' || r == 0x7f }

// IsPlainName reports whether a name stands for a folder directly in another.
func IsPlainName(name string) bool {
	return filepath.IsLocal(name) && name != "." && !strings.ContainsAny(name, `/\:`) &&
		!strings.ContainsFunc(name, isControl)
}
