id: go-no-swallowed-errors
valid:
  - func f() error { if err != nil { return err }; return nil }
  - "func f() { if err != nil {\n// The cache is optional.\n} }"
invalid:
  - func f() { _ = err }
  - func f() { if err := load(); err != nil {} }
---
id: go-no-pass-through
valid:
  - func load(path string) error { return parse(path, true) }
  - func Load(path string) error { return load(path) }
  - func load(path string) (Config, error) { return parse(path), nil }
  - func size(text string) int { return len(text) }
  - func name(text string) Name { return Name(text) }
  - "type plain string\nfunc wrap(text string) Encoder { return plain(text) }"
invalid:
  - func load(path string) error { return parse(path) }
  - func load(path string, mode int) (*Config, error) { return parse(path, mode) }
---
id: go-no-debug-prints
valid:
  - 'import "fmt"; func f() { fmt.Println("Listening on", port) }'
  - 'func f(log Logger) { log.Printf("DEBUG: %v", rows) }'
invalid:
  - 'import "fmt"; func f() { fmt.Printf("DEBUG: %v\n", rows) }'
  - 'import stdlog "log"; func f() { stdlog.Print("DEBUG") }'
  - 'func f() { println("here 1") }'
---
id: go-no-skipped-tests
valid:
  - 'func TestA(t *testing.T) { if testing.Short() { t.Skip("slow") } }'
  - 'func TestA(t *testing.T) { switch runtime.GOOS { case "linux": run(t); return }; t.Skip("needs Linux") }'
invalid: ['func TestA(t *testing.T) { t.Skip("flaky"); run(t) }']
---
id: go-no-blanket-ignores
valid: ['var a = f() //nolint:gosec // the path is a constant']
invalid: ['var a = f() //nolint', 'var a = f() //nolint:all // later']
