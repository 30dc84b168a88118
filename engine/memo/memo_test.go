package memo

import (
	"os"
	"strconv"
	"strings"
	"testing"
)

func TestAnAnswerIsRightOrAbsent(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	key, rival := KeyOf("a", "b"), KeyOf("ab")
	for i := 0; rival.path() != key.path(); i++ {
		rival = KeyOf(strconv.Itoa(i))
	}
	Put(key, "answer")
	if got, ok := Get[string](key); !ok || got != "answer" {
		t.Errorf("got %q, %t", got, ok)
	}
	if got, ok := Get[string](rival); ok {
		t.Errorf("another key in the same place gave %q", got)
	}
	Put(rival, strings.Repeat("x", maxEntry))
	if _, ok := Get[string](rival); ok {
		t.Error("an answer past the size limit was kept")
	}
	if err := os.WriteFile(key.path(), []byte(`{"version":1,"ke`), 0o600); err != nil {
		t.Fatal(err)
	}
	if got, ok := Get[string](key); ok {
		t.Errorf("a damaged entry gave %q", got)
	}
}
