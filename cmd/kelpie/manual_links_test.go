package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	eachPage(t, func(t *testing.T, path, text string) {
		prose := regexp.MustCompile("(?s)```.*?```").ReplaceAllString(text, "")
		for _, link := range regexp.MustCompile(`\]\(([^):]+)\)`).FindAllStringSubmatch(prose, -1) {
			file, anchor, _ := strings.Cut(link[1], "#")
			target := path
			if file != "" {
				target = filepath.Join(filepath.Dir(path), file)
			}
			if _, err := os.Stat(target); err != nil ||
				anchor != "" && !slices.Contains(anchors(readText(t, target)), anchor) {
				t.Errorf("the link to %s is broken", link[1])
			}
		}
		if page := "docs/" + filepath.Base(path); filepath.Base(filepath.Dir(path)) == "docs" &&
			!strings.Contains(readText(t, checkout+"/README.md"), page) {
			t.Errorf("the README does not lead to %s", page)
		}
	})
}

// anchors names a page's headings as GitHub does.
func anchors(text string) (names []string) {
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(text, -1) {
		words := regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading[1]), "")
		names = append(names, strings.ReplaceAll(words, " ", "-"))
	}
	return names
}
