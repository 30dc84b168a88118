package delta

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"kelpie/engine/source"
)

func text(path, lines string) *source.File {
	return source.New(path, []byte(strings.ReplaceAll(lines, " ", "\n")))
}

func TestRenamesPairEachFileOnceWithItsLikest(t *testing.T) {
	gone := []*source.File{text("same", "a b c"), text("similar", "d e f g"), text("rewritten", "h i j k")}
	made := []*source.File{text("near", "a b c x"), text("exact", "a b c"), text("copy", "a b c"),
		text("edited", "d e f y"), text("other", "h 1 2 3")}
	if diff := cmp.Diff(map[string]string{"exact": "same", "edited": "similar"}, Renames(gone, made)); diff != "" {
		t.Error(diff)
	}
}

func TestRenamesSeePastAHeaderThatEveryFileHas(t *testing.T) {
	var gone, made []*source.File
	want := map[string]string{}
	for i := range 3 * maxOwners {
		gone = append(gone, text(fmt.Sprint("old", i), fmt.Sprintf("licence of many lines package-old body%d", i)))
		made = append(made, text(fmt.Sprint("new", i), fmt.Sprintf("licence of many lines package-new body%d", i)))
		want[made[i].Path] = gone[i].Path
	}
	if diff := cmp.Diff(want, Renames(gone, made)); diff != "" {
		t.Error(diff)
	}
}
