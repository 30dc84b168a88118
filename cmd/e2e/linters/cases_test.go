//go:build e2e && unix

package linters

import "maps"

// A linter is tried on a file with one old finding. An edit then causes a new
// one, on a line that it does not touch.
type linter struct {
	rule          string
	others        map[string]string
	file          string
	before, after string
	old, fresh    string // words of each finding
	line          int    // of the new one
	byHand        string
}

func (l linter) with(name, text, byHand string) linter {
	l.others, l.byHand = maps.Collect(maps.All(l.others)), byHand
	l.others[name] = text
	return l
}

func (l linter) saying(old, fresh string) linter {
	l.old, l.fresh = old, fresh
	return l
}

func (l linter) withRule(rule string) linter {
	l.rule = rule
	return l
}

// known has a case for each linter that kelpie knows. Where settings can ask a linter to write, they do.
func known() map[string]linter {
	imports := linter{
		file: "my app/main.py", old: "`os` imported but unused", fresh: "`sys` imported but unused", line: 2,
		before: "import os\nimport sys\n\nprint(sys.argv)\n", after: "import os\nimport sys\n\nprint(1)\n",
	}
	types := linter{ // both texts have one size
		file: "app/main.py", line: 2, others: map[string]string{"app/other.py": "other: bool = ''\n"},
		before: "n = 123\na: int = n\nb: str = b''\n", after: "n = 1.5\na: int = n\nb: str = b''\n",
	}
	script := linter{
		file: "src/main.js", line: 2, old: "alpha", fresh: "beta",
		before: "const alpha = 1;\nconst beta = 2;\nexport default beta;\n",
		after:  "const alpha = 1;\nconst beta = 2;\nexport default 2;\n",
	}
	const goText = "\n\nvar A = fmt.Sprintf(\"%d\", n)\nvar B = fmt.Sprintf(\"%s\")\n"
	vet := linter{
		file: "p/p.go", old: "%s reads arg #1", fresh: "%d has arg n of wrong type", line: 7,
		before: "package p\n\nimport \"fmt\"\n\nconst n = 1" + goText,
		after:  "package p\n\nimport \"fmt\"\n\nconst n = \"1\"" + goText,
		others: map[string]string{"p/other.go": "package p\n\nfunc Other(x int) int { x = x; return x }\n"},
	}.with("go.mod", "module m\n\ngo 1.27\n", "go vet ./...")
	return map[string]linter{
		"ruff": imports.with("ruff.toml", "fix = true\nlint.select = ['F']\n", "ruff check --no-fix"),
		"mypy": types.with("mypy.ini", "[mypy]\npretty = True\n", "mypy .").saying(`"bytes"`, `"float"`),
		"pyright": types.with("pyrightconfig.json", `{"include": ["app"]}`, "pyright").
			saying(`declared type "str"`, `"float"`),
		"eslint": script.with("eslint.config.mjs", `export default [{ rules: { "no-unused-vars": 2 } }];`, "eslint"),
		"biome": script.with("biome.json", `{"linter": {"rules": {"correctness": {"noUnusedVariables": "error"}}}}`,
			"biome lint --reporter=github").saying("variable alpha", "variable beta"),
		"oxlint": script.with(".oxlintrc.json", `{"rules": {"no-unused-vars": "error"}}`, "oxlint --format unix"),
		"tsc": linter{
			file: "src/main.ts", old: "to type 'string'", fresh: "Type 'number[]' is not assignable", line: 2,
			before: "const n = 1;\nexport const a: number = n;\nexport const b: string = 1;\n",
			after:  "const n = [1];\nexport const a: number = n;\nexport const b: string = 1;\n",
			others: map[string]string{"src/other.ts": "export const other: number = true;\n"},
		}.with("tsconfig.json", `{"compilerOptions": {"lib": ["es2015"], "types": [], "incremental": true}}`,
			"tsc --noEmit"),
		"go-vet": vet,
		"golangci-lint": vet.with(".golangci.yml", "version: '2'\nlinters: {default: none, enable: [govet]}\n"+
			"issues: {fix: true}\noutput: {formats: {text: {path: stdout}, sarif: {path: out.sarif}}}\n",
			"golangci-lint run"),
		"clippy": linter{
			file: "src/lib.rs", old: "`alpha`", fresh: "`beta`", line: 3,
			before: "#![deny(unused_variables)]\npub fn f(alpha: u8,\n         beta: u8) -> u8 {\n    beta\n}\n",
			after:  "#![deny(unused_variables)]\npub fn f(alpha: u8,\n         beta: u8) -> u8 {\n    1\n}\n",
			others: map[string]string{
				".gitignore": "target\n",
				"Cargo.lock": "version = 4\n\n[[package]]\nname = \"m\"\nversion = \"0.1.0\"\n",
			},
		}.with("Cargo.toml", "[package]\nname = \"m\"\nversion = \"0.1.0\"\nedition = \"2024\"\n", "cargo clippy"),
		"shellcheck": linter{
			file: "bin/deploy.sh", old: "old appears unused", fresh: "new appears unused", line: 3,
			before: "#!/bin/sh\nold=1\nnew=2\necho \"$new\"\n", after: "#!/bin/sh\nold=1\nnew=2\necho\n",
		}.with(".shellcheckrc", "", "shellcheck bin/deploy.sh"),
	}
}

// commands are rules that name no linter: each layout that kelpie reads, and what 0.1's init wrote.
func commands() map[string]linter {
	k := known()
	const python, bash, script = "language: python\nrun: ", "language: bash\nrun: ", "language: javascript\nrun: "
	unlocked := k["clippy"].with(".gitignore", "", "")
	delete(unlocked.others, "Cargo.lock")
	return map[string]linter{
		"ruff-0.1": k["ruff"].withRule(
			python + "{command: ruff check --force-exclude --output-format concise, findingCodes: 1}",
		),
		"ruff-full":      k["ruff"].withRule(python + "ruff check"),
		"ruff-sarif":     k["ruff"].withRule(python + "ruff check --output-format sarif --exit-zero"),
		"ruff-confined":  k["ruff"].withRule(python + "{command: [ruff, check, -q], network: false, writes: project}"),
		"shellcheck":     k["shellcheck"].withRule(bash + "shellcheck"),
		"shellcheck-0.1": k["shellcheck"].withRule(bash + "{command: shellcheck --format gcc, findingCodes: 1}"),
		"biome":          k["biome"].withRule(script + "biome lint"),
		"oxlint":         k["oxlint"].withRule(script + "oxlint"),
		"tsc-0.1": k["tsc"].withRule(
			"language: typescript\nrun: {command: tsc --noEmit --pretty false, pass: nothing, timeout: 2m}",
		),
		"tsc-build-0.1": k["tsc"].withRule(
			"language: typescript\nrun: {command: tsc --build --noEmit --pretty false, pass: nothing, timeout: 2m}",
		),
		"go-vet-0.1": k["go-vet"].withRule("language: go\nrun: {command: go vet, pass: folders, timeout: 2m}"),
		"golangci-lint-0.1": k["golangci-lint"].withRule(
			"language: go\nrun: {command: golangci-lint run --allow-serial-runners " +
				"--show-stats=false --output.text.print-issued-lines=false, " +
				"pass: folders, findingCodes: 1, timeout: 5m}",
		),
		"clippy-0.1": unlocked.withRule(
			"language: rust\nrun: {command: cargo clippy --quiet --message-format short -- -D warnings, " +
				"pass: nothing, findingCodes: 101, timeout: 5m}",
		),
	}
}
