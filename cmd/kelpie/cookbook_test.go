package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kelpie/cmd/internal/skills"
)

func TestTheManualAndTheSkillQuoteTheCookbooksFiles(t *testing.T) {
	read := func(text []byte, err error) string {
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	page := codeBlocks("yaml", read(os.ReadFile(filepath.Join(checkout, "docs", "cookbook.md"))))
	files, _ := filepath.Glob(filepath.Join(checkout, "examples", "cookbook", ".kelpie", "rules", "*.yml"))
	if len(page) != len(files) {
		t.Errorf("the page has %d rule files, and the cookbook %d", len(page), len(files))
	}
	for _, file := range files {
		if !slices.Contains(page, read(os.ReadFile(file))) {
			t.Errorf("the page lacks %s as it is", filepath.Base(file))
		}
	}
	skill := read(skills.Files.ReadFile("kelpie-set-up-and-import-instructions/SKILL.md"))
	for rule := range strings.SplitSeq(strings.Join(codeBlocks("yaml", skill), "---\n"), "---\n") {
		if !slices.Contains(page, rule) {
			t.Errorf("the skill's rule is not the cookbook's:\n%s", rule)
		}
	}
}
