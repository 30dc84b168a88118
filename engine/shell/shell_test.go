package shell

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"
	"pgregory.net/rapid"

	"kelpie/rules"
	"kelpie/rules/seeded"
)

func parseLine(text string) *Line { return Parse(text, "/project", rules.DefaultLimits) }

func TestEffects(t *testing.T) {
	const reads, imports, writes, both = "false false", "true false", "false true", "true true"
	for text, want := range map[string]string{
		"cd src && ls -la | grep x 2>/dev/null":       reads,
		"sed -n 1,5p a; sort b; find . -name '*.go'":  reads,
		"git status && git add . && git commit -m x":  reads,
		"git checkout -b fix; git stash list":         reads,
		"timeout 5 bash -c 'git diff | head' 2>&1":    reads,
		"git ls-files | xargs wc -l":                  reads,
		"gh pr view 3; kelpie check; anything --help": reads,
		"git checkout main && git pull --rebase":      imports,
		"git checkout -b fix origin/fix":              imports,
		"git stash; git reset --hard; git stash pop":  imports,
		"gh pr checkout 3":                            imports,
		"git merge topic && sed -i s/a/b/ x":          both,
		"git pull > log":                              both,
		"cat > a <<EOF\nx\nEOF":                       writes,
		"{ ls; } > a":                                 writes,
		"sort -o a b":                                 writes,
		"find -delete":                                writes,
		"git ls-files | xargs sed -i s/a/b/":          writes,
		"git apply fix.patch":                         writes,
		"curl -O url":                                 writes,
		"curl url | sh":                               writes,
		"bash generate.sh":                            writes,
		"source generate.sh":                          writes,
		`eval "echo $X"`:                              writes,
		"echo $(make)":                                writes,
		"kelpie check --fix":                          writes,
		"docker run -v .:/src image ls":               writes,
		"ls 'unclosed":                                writes,
	} {
		line := parseLine(text)
		if got := fmt.Sprint(line.Imports(), line.Writes()); got != want || line.ReadOnly() != (want == reads) {
			t.Errorf("%q: imports and writes are %s, want %s", text, got, want)
		}
	}
}

func TestFilesCarryTheTextThatTheLineSpellsOut(t *testing.T) {
	for text, want := range map[string]string{
		"cd src && cat > a.py <<'EOF'\nprint($x)\nEOF": `/project/src/a.py "print($x)\n"`,
		"x=1; printf 'n = %s\\n' $x >> a.py":           `/project/a.py "n = 1\n"`,
		"echo -n hi | tee a.py":                        `/project/a.py "hi"`,
		"cat > a.py <<EOF\nprint($x)\nEOF":             "/project/a.py",
		"{ echo hi; date; } > a.py":                    "/project/a.py",
		"echo hi 2> a.py":                              "/project/a.py",
	} {
		file := parseLine(text).Files[0]
		got := filepath.ToSlash(file.Path)
		if file.Text != nil {
			got += fmt.Sprintf(" %q", *file.Text)
		}
		if got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestWhatIsLeftUnreadIsSaid(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("eval ", depth) + "halt" }
	const forMany = "for n in {a,b,c,d,e,f,g,h,i}{1,2,3,4,5,6,7,8}; "
	manyCalls := strings.Repeat("f;", 10_000)
	var doubling strings.Builder
	for i := range 60 {
		fmt.Fprintf(&doubling, "f%d() { f%d; f%d; }\n", i, i+1, i+1)
	}
	for _, test := range []struct{ name, text, want string }{
		{"syntax error", `halt; echo "unclosed`, "not valid shell: 1:12"},
		{"long line", strings.Repeat("x", 1<<20+1), "limits.shellLine"},
		{"nested shells", nested(17), "limits.shellDepth"},
		{"brackets", strings.Repeat("( ", 100_000) + "halt", "nested too deep"},
		{"substitutions", strings.Repeat(`"$(`, 300_000), "nested too deep"},
		{"many files", "rm" + strings.Repeat(" a", maxFiles+1), "over 20,000 files"},
		{"deep file", "rm " + strings.Repeat("a/", 1000), "very deep ones"},
		{"deep folders", strings.Repeat("(cd "+strings.Repeat("a/", 400)+");", 10), "very deep ones"},
		{"doubling variable", "a=x;" + strings.Repeat("a=$a$a;", 100) + "halt", "expand too far"},
		{"many values", forMany + "do a && x=$n; done; c $x", "over 64 sets of values"},
		{"long function", "f() { local" + strings.Repeat(" a", 10_000) + "; };" + manyCalls + "halt", "too far"},
		{"doubling functions", doubling.String() + "f0; halt", "expand too far"},
	} {
		line := parseLine(test.text)
		if line.Unread == nil || !strings.Contains(line.Unread.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", test.name, line.Unread, test.want)
		}
		if slices.ContainsFunc(line.Commands, func(c *Command) bool { return c.String() == "halt" }) {
			t.Errorf("%s: halt was taken to run", test.name)
		}
	}
	for name, text := range map[string]string{
		"nested shells": nested(16),
		"chain":         strings.Repeat("a && ", 50_000) + "halt",
		"pipeline":      strings.Repeat("a | ", 50_000) + "halt",
		"loops": strings.Repeat("for a in 1 2 3 4 5 6 7 8 9; do ", 20) + "ls" +
			strings.Repeat("; done", 20) + "; halt",
		"sum":           "echo $((" + strings.Repeat("1+", 100_000) + "$(halt)))| halt",
		"gathered text": `x=; ` + forMany + `do a || x="$x $n"; done; echo $x; halt`,
		"gathered list": `x=(); ` + forMany + `do if a; then x+=($n); fi; done; echo "${x[@]}"; halt`,
		"range":         "echo {1..1000000000}; halt",
		"BOM":           "\ufeffhalt",
	} {
		if line := parseLine(text); line.Unread != nil || line.Commands[len(line.Commands)-1].String() != "halt" {
			t.Errorf("%s: not read to its end: %v", name, line.Unread)
		}
	}
}

func TestQuotedWordsSurviveAnyWrapping(t *testing.T) {
	quote := func(text string) string {
		quoted, _ := syntax.Quote(text, syntax.LangBash)
		return quoted
	}
	wrappers := []string{
		"sudo -u x %s", "X=1 env Y=2 %s", "timeout 5 %s", "bash -c %q", "eval %q", "echo %q | sh", "bash <<< %q",
	}
	seeded.Check(t, func(t *rapid.T) {
		letters := rapid.RuneFrom([]rune("a-é \n'\"\\$`;|#(){},*"))
		words := rapid.SliceOfN(rapid.StringOf(letters), 0, 4).Draw(t, "words")
		text := "target"
		for _, word := range words {
			text += " " + quote(word)
		}
		for _, wrapper := range rapid.SliceOfN(rapid.SampledFrom(wrappers), 0, 4).Draw(t, "wrappers") {
			if strings.Contains(wrapper, "%s") && !strings.HasPrefix(text, "target") {
				wrapper = strings.Replace(wrapper, "%s", "sh -c %q", 1)
			}
			text = strings.NewReplacer("%s", text, "%q", quote(text)).Replace(wrapper)
		}
		commands := parseLine(text).Commands
		last := commands[len(commands)-1]
		for _, command := range []*Command{last, parseLine(last.String()).Commands[0]} {
			spells := func(word Word, text string) bool { return word.Text == text }
			if !slices.EqualFunc(command.Words, append([]string{"target"}, words...), spells) {
				t.Fatalf("%s runs %s, want the arguments %q", text, command, words)
			}
		}
	})
}

func TestTablesAreWellFormed(t *testing.T) {
	roles := []role{
		roleData, rolePattern, rolePair, roleGuess, roleRead, roleWrite, roleAppend, roleRestore, roleMake,
		roleDelete, roleSweep, roleTarget, roleProgram, roleAlias, roleSetting, roleKeyed, roleDir, roleBranch,
		roleSwitch, roleMarker, roleHook, roleExec, roleCommand, roleLine, roleScript, roleSource, roleCode,
		roleFilter, roleContent, roleStatement, roleStatements, roleEncoded, roleRequest,
	}
	var check func(table []program)
	check = func(table []program) {
		for i, row := range table {
			for name := range strings.FieldsSeq(strings.ReplaceAll(row.names, ",", " ")) {
				if found, _ := find(table, name); found != &table[i] {
					t.Errorf("%s is listed twice", name)
				}
			}
			used := strings.Fields(row.operands)
			for entry := range strings.FieldsSeq(row.options) {
				spec := specOf(entry)
				used = append(append(used, spec.operands...), strings.Fields(spec.role)...)
				elsewhere := func(name string) bool { return entryFor(row.options, name) != entry }
				if slices.ContainsFunc(spec.names, elsewhere) {
					t.Errorf("%s: %s is listed twice", row.names, entry)
				}
			}
			unknown := slices.DeleteFunc(used, func(r role) bool { return slices.Contains(roles, r) })
			if len(unknown) > 0 {
				t.Errorf("%s: unknown roles %q", row.names, unknown)
			}
			check(row.subcommands)
		}
	}
	all := tables()
	check(slices.Concat(all[:]...))
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"sudo -u a env -S 'git -C d push' -f", "f() { \"$@\"; }; f find . -exec sh -c 'rm $1' _ {} +",
		"cat <<-E | sh\n\tx=(a b); ${x[1]:-c}\nE",
		"printf '%s\\n' {a,b} | xargs -I{} cp -t d {}",
		"pushd a; for x in $(echo 1); do sed -i -e p $x >& f; done; popd", "echo ${(f)x} `a \\`b\\``",
		"if a; then x=1; else f() { local y; }; fi; a && x+=2 || alias b=c; b $x # d \\\nf",
		"git -c alias.a='!parallel b {1} ::: c :::: d' a; read -d '' x <<E; case $x in a) ;; esac\nb",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		line := parseLine(text)
		if line.Unread != nil && strings.Contains(line.Unread.Error(), "internal error") {
			t.Fatal(line.Unread)
		}
		for _, command := range line.Commands {
			span := command.Span
			if span.Start > span.End || span.End > len(command.Script.Text) || command.Forms() == nil {
				t.Fatalf("%s has the span %v", command, command.Span)
			}
		}
	})
}

func TestPipeFeedsItsNextStageAtAnyLength(t *testing.T) {
	line := parseLine(strings.Repeat("a | ", 10_100) + "a")
	for i, command := range line.Commands[1:] {
		if !slices.Contains(command.Inputs, line.Commands[i]) {
			t.Fatalf("stage %d is not fed by the one before", i+1)
		}
	}
}
