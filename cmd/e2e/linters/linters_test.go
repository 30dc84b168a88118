//go:build e2e && unix

// Package linters runs real linters as script rules, through each of the three doors.
package linters

import (
	"fmt"
	"strings"
	"testing"

	data "kelpie/rules/linter"
)

// A trial is one linter's case in a project.
type trial struct {
	project
	linter
}

func newTrial(t *testing.T, l linter) trial {
	p := trial{newProject(t, l.others), l}
	p.write(p.file, p.before)
	return p
}

// TestKnownLinters has init find each linter and prove it.
func TestKnownLinters(t *testing.T) {
	all := known()
	for _, name := range data.Names() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newTrial(t, all[name])
			p.commit()
			if said := p.kelpie("", "init", "--linters", "--baseline=false"); !strings.Contains(said, name+" works") {
				t.Fatalf("init said:\n%s", said)
			}
			p.write(".kelpie/config.yml", "")
			// A busy machine may have moved it to the stop.
			p.write(".kelpie/rules/"+name+".yml", "run: {linter: "+name+"}")
			p.commit()
			said := p.kelpie("", "doctor")
			if !strings.Contains(said, `"`+name+`" found`) || strings.Contains(said, "FAULT") {
				t.Errorf("doctor said:\n%s", said)
			}
			if litter := p.run("", "git", "status", "--short", "--ignored"); litter != "" {
				t.Errorf("init and doctor left:\n%s", litter)
			}
			p.everyDoor()
			// No cache may keep what was said of another text or of a copy.
			if said := p.run("", "sh", "-c", p.byHand+" || true"); !strings.Contains(said, p.old) ||
				strings.Contains(said, p.fresh) || strings.Contains(said, "/copies/") {
				t.Errorf("by hand, it now says:\n%s", said)
			}
		})
	}
}

func TestCommandsOfOnesOwn(t *testing.T) {
	for name, l := range commands() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newTrial(t, l)
			p.write(".kelpie/rules/lint.yml", p.rule)
			p.commit()
			p.kelpie("", "trust")
			p.everyDoor()
		})
	}
}

// everyDoor ends with the file as it was.
func (p trial) everyDoor() {
	p.hook("SessionStart", nil)
	p.expect("the hook", p.agentWrites(p.file, p.after), false)
	p.expect("the stop", p.stop(), false)
	p.expect("check --since", p.kelpie("", "check", "--format", "agent", "--since", "HEAD"), false)
	p.expect("check", p.kelpie("", "check", "--format", "agent", p.file), true)
	p.expect("the editor", p.editor(p.file), true)
	if text := p.read(p.file); text != p.after {
		p.Errorf("the file now holds:\n%s", text)
	}
	p.run("", "git", "add", p.file)
	p.write(p.file, p.before)
	p.expect("check --staged", p.kelpie("", "check", "--format", "agent", "--staged"), false)
	p.run("", "git", "add", p.file)
	if litter := p.run("", "git", "status", "--short"); litter != "" {
		p.Errorf("the checks left:\n%s", litter)
	}
}

func (p trial) expect(door, said string, withOld bool) {
	p.Helper()
	place := fmt.Sprintf("%s:%d:", p.file, p.line)
	if !strings.Contains(said, p.fresh) || !strings.Contains(said, place) || strings.Contains(said, p.old) != withOld ||
		strings.Contains(said, "other.") || strings.Contains(said, "could not check") {
		p.Errorf("%s should give %q at %s, and the old finding: %t; it gave\n%s", door, p.fresh, place, withOld, said)
	}
}
