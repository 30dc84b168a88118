package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

var refactorings = flag.Int("refactorings", 12, "how many random refactorings to put to every door")

// A dialect spells a function in one language, plainly and as a formatter might.
type dialect struct{ ending, plain, formatted string }

var dialects = []dialect{
	{
		".py", "def NAME(VAR):\n    step_ID(VAR)\n    CALL('TAG', VAR)\n    return ID\n\n\n",
		"def NAME(VAR):\n\tstep_ID(VAR)\n\tCALL(\n\t\t\"TAG\",\n\t\tVAR,\n\t)\n\treturn ID\n\n\n",
	},
	{
		".ts", "export const NAME = VAR => {\n  step_ID(VAR)\n  CALL('TAG', VAR)\n  return ID\n}\n\n",
		"export const NAME = (VAR) => {\n    step_ID(VAR);\n    CALL(\n        \"TAG\",\n        VAR,\n    );\n" +
			"    return ID;\n};\n\n",
	},
}

// A function calls print, under a tag that says whether that was planted, or else log.
type function struct {
	id                        int
	name, variable, call, tag string
	formatted                 bool
	// A finding that is both edited and taken out of its definition or file is a known limit.
	edited, displaced bool
}

// A refactoring is an agent at work on a code base.
type refactoring struct {
	*testing.T
	session
	dialect
	random *rand.Rand
	files  map[string][]*function
	names  []string
	count  int
	told   []string
}

func (r *refactoring) newFunction(tag string) *function {
	r.count++
	id := strconv.Itoa(r.count)
	return &function{id: r.count, name: "f" + id, variable: "v" + id, call: "print", tag: tag + id}
}

func (r *refactoring) text(name string) (text string) {
	for _, f := range r.files[name] {
		layout := map[bool]string{false: r.plain, true: r.formatted}[f.formatted]
		text += strings.NewReplacer(
			"NAME", f.name, "VAR", f.variable, "CALL", f.call, "TAG", f.tag, "ID", strconv.Itoa(f.id),
		).Replace(layout)
	}
	return text
}

func (r *refactoring) hear(said reply, err error) {
	if err != nil || said.notice != "" {
		r.Fatal(err, said.notice)
	}
	r.told = append(r.told, r.tagsAt(said.feedback)...)
}

func (r *refactoring) save(name string) { r.hear(r.write(filepath.Join(r.dir, name), r.text(name))) }

// tagsAt returns the tags of the calls at the places that a door names.
func (r *refactoring) tagsAt(output string) (tags []string) {
	for _, place := range regexp.MustCompile(`(\w+\.(?:py|ts)):(\d+):\d+:`).FindAllStringSubmatch(output, -1) {
		line, _ := strconv.Atoi(place[2])
		rest := strings.Join(strings.Split(r.text(place[1]), "\n")[line-1:], "\n")
		tags = append(tags, regexp.MustCompile(`(old|planted)\d+`).FindString(rest))
	}
	return tags
}

func (r *refactoring) step() (planted []string) {
	index := r.random.IntN(len(r.names))
	name, other := r.names[index], r.names[r.random.IntN(len(r.names))]
	at := r.random.IntN(len(r.files[name]))
	switch f := r.files[name][at]; r.random.IntN(7) {
	case 0:
		made := r.newFunction("planted")
		r.files[name], planted = slices.Insert(r.files[name], at, made), []string{made.tag}
	case 1:
		for _, f := range r.files[name] {
			f.formatted = !f.formatted
		}
	case 2:
		if f.edited = !f.displaced; f.edited {
			f.variable += "x"
		}
	case 3:
		if f.displaced = !f.edited; f.displaced {
			f.name += "x"
		}
	case 4:
		f.call = "log"
	case 5:
		if other != name && len(r.files[name]) > 1 && !f.edited {
			r.files[name], f.displaced = slices.Delete(r.files[name], at, at+1), true
			r.save(name)
			name, r.files[other] = other, append(r.files[other], f)
		}
	case 6:
		if !slices.ContainsFunc(r.files[name], func(f *function) bool { return f.edited }) {
			r.rename(index)
			return nil
		}
	}
	r.save(name)
	return planted
}

func (r *refactoring) rename(index int) {
	from := r.names[index]
	to := "re" + from
	time.Sleep(12 * time.Millisecond) // files get their times from a clock that ticks slowly
	call := shellCall("mv " + from + " " + to)
	r.hear(r.send("PreToolUse", call))
	if err := os.Rename(filepath.Join(r.dir, from), filepath.Join(r.dir, to)); err != nil {
		r.Fatal(err)
	}
	for _, f := range r.files[from] {
		f.displaced = true
	}
	r.names[index], r.files[to], r.files[from] = to, r.files[from], nil
	r.hear(r.send("PostToolUse", call))
}

func (r *refactoring) expect(door string, got, want []string) {
	if slices.Sort(got); !slices.Equal(slices.Compact(got), slices.Sorted(slices.Values(want))) {
		r.Errorf("%s names %v, want %v", door, got, want)
	}
}

func (r *refactoring) check(flags ...string) []string {
	output, _ := r.program(r.T, append([]string{"kelpie", "check"}, flags...)...).CombinedOutput() // 1 for findings
	if strings.Contains(string(output), "kelpie:") {
		r.Errorf("%v: %s", flags, output)
	}
	return r.tagsAt(string(output))
}

func TestEveryDoorNamesThePlantedViolationsAndNoOthers(t *testing.T) {
	for seed := range *refactorings {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			t.Parallel()
			r := &refactoring{T: t, session: newSession(t), dialect: dialects[seed%len(dialects)]}
			r.random, r.files = rand.New(rand.NewPCG(uint64(seed), 7)), map[string][]*function{}
			r.put(t, ".kelpie/rules/no-print.yml",
				"{language: [py, ts], severity: error, rule: {pattern: print($$$A)}}")
			for i := range 3 {
				name := fmt.Sprint("file", i, r.ending)
				r.names = append(r.names, name)
				r.files[name] = []*function{r.newFunction("old"), r.newFunction("old"), r.newFunction("old")}
				r.put(t, name, r.text(name))
			}
			r.run(t, "sh", "-c", "kelpie baseline && git add . && git commit -qm old && git tag base")
			var planted, left []string
			for range 10 {
				planted = append(planted, r.step()...)
			}
			for _, name := range r.names {
				for _, f := range r.files[name] {
					if f.call == "print" && strings.HasPrefix(f.tag, "planted") {
						left = append(left, f.tag)
					}
				}
			}
			r.expect("the hook", r.told, planted)
			r.told = nil
			r.hear(r.send("Stop", nil))
			r.expect("the stop", r.told, left)
			r.expect("--since", r.check("--since", "base"), left)
			r.expect("the baseline", r.check(), left)
			r.run(t, "git", "add", "--all")
			r.expect("--staged", r.check("--staged"), left)
		})
	}
}
