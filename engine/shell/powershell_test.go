package shell

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"

	"kelpie/engine/shell/powershell"
	"kelpie/engine/toolcall"
	"kelpie/rules"
)

func parsePowerShell(text string) *Line {
	return ParseCall(toolcall.Call{Command: text, Dir: "/project", Dialect: toolcall.PowerShell}, rules.DefaultLimits)
}

// gitRuns has scripts, and the runs of git in each.
var gitRuns = map[string]string{
	"git push origin main `\r\n  --force":                            "git push origin main --force",
	`& "git" push -f; & 'C:\Program Files\Git\cmd\GIT.EXE' gc`:       "git push -f; git gc",
	"git commit -m \"Ban `git push -f` here\"":                       `git commit -m "Ban git push -f here"`,
	`git commit -m 'It''s $(git gc)'`:                                `git commit -m 'It'\''s $(git gc)'`,
	`Write-Host "on $(git branch)" # git gc`:                         "git branch",
	"<# git gc\n#> git log":                                          "git log",
	"if ($LASTEXITCODE -eq 0) { git pull }\nelse { git gc }":         "git pull; git gc",
	"try { git pull } catch [Exception] { git gc } finally { }":      "git pull; git gc",
	"foreach ($b in 'a', 'b') { git branch -D $b }":                  "git branch -D a; git branch -D b",
	"for ($i = 0; $i -lt 3; $i++) { git gc }":                        "git gc",
	"do { git pull } while ($a -ne 1)":                               "git pull",
	"switch ($x) { 'a' { git gc } default { git log } }":             "git gc; git log",
	"$failed = [int]!$global:?\ngit gc":                              "git gc",
	"1..3 | % { git gc }":                                            "git gc",
	"function Send { param($a) git push }; Send":                     "git push",
	"$flags = @('push', '-f'); git @flags":                           "git push -f",
	"$out = git status 2>&1 | Out-String":                            "git status",
	"$text = @'\ngit gc\n'@\ngit commit -m $text":                    `git commit -m "git gc"`,
	"git add . && git push || git gc":                                "git add .; git push; git gc",
	"Invoke-Expression 'git gc'; 'git log' | iex":                    "git gc; git log",
	"Start-Process git -ArgumentList 'push', '-f' -Wait":             "git push -f",
	`cmd /c "git gc"; bash -c 'git log'; pwsh -nop -c "& git pull"`:  "git gc; git log; git pull",
	"powershell -enc ZwBpAHQAIABnAGMA":                               "git gc",
	"$h = @{ a = 'git gc'; b = (git log) }; [int]$n = $h.a.Length":   "git log",
	`git log --format=%h -- src\a.py`:                                `git log --format=%h -- 'src\a.py'`,
	"Get-Process | Where-Object { $_.Name -match 'git' } | Sort CPU": "",
}

func TestPowerShellRunsWhatItSpells(t *testing.T) {
	for text, want := range gitRuns {
		line := parsePowerShell(text)
		var got []string
		for _, command := range line.Commands {
			if command.Names[0] == "git" {
				got = append(got, command.String())
			}
		}
		if strings.Join(got, "; ") != want || line.Unread != nil {
			t.Errorf("%q: got %q and %v, want %q", text, got, line.Unread, want)
		}
	}
}

func TestCmdletsTouchFiles(t *testing.T) {
	for text, want := range map[string]string{
		`Get-Content .\a -Tail 5; gc -Path b,c; type "d e"`:       "read a, read b, read c, read d e",
		`Select-String -Pattern x -Path a; sls x b`:               "read a, read b",
		`remove-item -rec -fo db\a; del b; rd -LiteralPath c`:     "delete db/a, delete b, delete c",
		`Remove-Item a -WhatIf`:                                   "",
		`Set-Content a -Value x; 'x' | Out-File -Append b`:        "write a, append b",
		`'x' > a; git log *>> b 2>$null; Add-Content -Path:c x`:   "write a, append b, append c",
		`Copy-Item a -Destination b; move c d`:                    "read a, write b, delete c, write d",
		`Set-Location sub; New-Item -ItemType File a`:             "write sub/a",
		`Remove-Item (Join-Path db a)`:                            "delete db/a",
		`Get-Item a | Remove-Item`:                                "delete a",
		`[System.IO.File]::ReadAllText('a'); iwr url -OutFile b`:  "read a, write b",
		`Test-Path a; Get-ChildItem b; Write-Output "Get-Item c"`: "",
	} {
		var got []string
		for _, file := range parsePowerShell(text).Files {
			name := strings.TrimPrefix(filepath.ToSlash(filepath.Clean(file.Path)), "/project/")
			got = append(got, fmt.Sprint([]string{"read", "write", "append", "make", "delete"}[file.Access], " ", name))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestUnreadPowerShellIsSaid(t *testing.T) {
	for _, text := range []string{
		`git log "open`, "if ($a) { git log", "git log }", "git apply < a", "class A { }", "git log |",
		"git log <# open", strings.Repeat("(", 100_000),
	} {
		line := parsePowerShell("git gc\n" + text)
		if line.Unread == nil || len(line.Commands) == 0 || line.Commands[0].String() != "git gc" {
			t.Errorf("%.40s: got %v and %v", text, line.Commands, line.Unread)
		}
	}
}

// FuzzPowerShell holds the reader to giving Bash that parses.
func FuzzPowerShell(f *testing.F) {
	for text := range gitRuns {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		bash, unread := powershell.ToBash(text, isCmdlet)
		if _, err := parseAs(syntax.LangBash, bash); err != nil && unread == nil {
			t.Fatalf("%q became %q: %v", text, bash, err)
		}
		if err := parsePowerShell(text).Unread; err != nil && strings.Contains(err.Error(), "internal error") {
			t.Fatal(err)
		}
	})
}
