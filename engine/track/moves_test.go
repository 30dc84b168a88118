package track

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func text(path, lines string) Text {
	return TextOf(path, []byte(strings.ReplaceAll(lines, " ", "\n")))
}

func TestMovesPairEachFileOnceWithItsLikest(t *testing.T) {
	gone := []Text{text("same", "a b c"), text("similar", "d e f g"), text("rewritten", "h i j k")}
	made := []Text{text("near", "a b c x"), text("exact", "a b c"), text("copy", "a b c"), text("edited", "d e f y"), text("other", "h 1 2 3")}
	if diff := cmp.Diff(map[string]string{"exact": "same", "edited": "similar"}, Moves(gone, made)); diff != "" {
		t.Error(diff)
	}
}

func TestMovesSeePastAHeaderThatEveryFileHas(t *testing.T) {
	var gone, made []Text
	want := map[string]string{}
	for i := range 3 * maxOwners {
		gone = append(gone, text(fmt.Sprint("old", i), fmt.Sprintf("licence of many lines package-old body%d", i)))
		made = append(made, text(fmt.Sprint("new", i), fmt.Sprintf("licence of many lines package-new body%d", i)))
		want[made[i].Path] = gone[i].Path
	}
	if diff := cmp.Diff(want, Moves(gone, made)); diff != "" {
		t.Error(diff)
	}
}
