package rules

import "testing"

func TestAPacksAddressHoldsNoLogin(t *testing.T) {
	for url, want := range map[string]string{
		"https://ann:secret@host/r.git":   "https://host/r.git",
		"https://secret@host:8443/r.git":  "https://host:8443/r.git",
		"https://ann:se@cret@host/r.git":  "https://host/r.git",
		"https://ann:sec/ret@host/r.git":  "https://host/r.git",
		"https://host/r.git?token=secret": "https://host/r.git",
		"ssh://git:secret@host/r.git":     "ssh://git@host/r.git",
		"ssh://git@host/r.git":            "ssh://git@host/r.git",
		"https://host:8443/@team/r.git":   "https://host:8443/@team/r.git",
		"https://[::1]:8443/@team/r.git":  "https://[::1]:8443/@team/r.git",
		"file:///srv/@team/what?":         "file:///srv/@team/what?",
		"git@host:team/r.git":             "git@host:team/r.git",
	} {
		if got := (Pin{Git: url}).Address(); got != want {
			t.Errorf("%s: got %s, want %s", url, got, want)
		}
	}
}
