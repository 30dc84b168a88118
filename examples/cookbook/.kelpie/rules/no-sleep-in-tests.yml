id: no-sleep-in-tests
language: Go
severity: error
message: Wait for the event, and not for a time.
files: ["*_test.go"]
rule: {refers: time.Sleep}
