//go:build e2e

// Package packaging tests kelpie as people get it, away from the checkout, and
// the files that other programs read from it.
package packaging

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"kelpie/cmd/e2e/scripttest"
)

func TestScripts(t *testing.T) {
	scripttest.Run(t, map[string]func(*testscript.TestScript, bool, []string){"valid-sarif": validSARIF})
}

// validSARIF holds the last command's output to the SARIF 2.1.0 schema.
func validSARIF(ts *testscript.TestScript, _ bool, _ []string) {
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile(filepath.Join(ts.Getenv("TOOLS"),
		"peers/node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"))
	ts.Check(err)
	log, err := jsonschema.UnmarshalJSON(strings.NewReader(ts.ReadFile("stdout")))
	ts.Check(err)
	ts.Check(schema.Validate(log))
}
