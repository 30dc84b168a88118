//go:build unix

package syntax

import (
	"errors"
	"strings"
	"testing"
)

func TestALongLivedProcessParsesNoMoreAfterACrash(t *testing.T) {
	kotlin := must(Named("kt"))
	fatal, sound := []byte(
		strings.Repeat(`"${`, 3000),
	), []byte(
		"f(1)\n",
	) // the scanner aborts on strings nested so deep
	parser := NewParser(kotlin)
	defer parser.Close()
	must(parser.Parse(sound))
	if _, err := parser.Parse(fatal); !errors.Is(err, errCrashed) {
		t.Fatal(err)
	}
	must(parser.Parse(sound))

	ended := make(chan struct{})
	StopAtCrash(func() { close(ended) })
	defer crash.final.Store(false)
	defer crash.watcher.Store(nil)
	if _, err := Parse(kotlin, fatal); !errors.Is(err, errCrashed) {
		t.Fatal(err)
	}
	<-ended
	if _, err := Parse(must(Named("py")), sound); !errors.Is(err, errCrashedEarlier) {
		t.Fatal(err)
	}
}
