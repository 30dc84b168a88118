id: write-through-disk
valid: ['import "os"; func f() { os.CreateTemp(dir, name) }']
invalid: ['import "os"; func f() { os.WriteFile(path, text, 0o644) }', 'import sys "os"; var create = sys.Create']
---
id: no-work-at-start
valid:
  - import "regexp"; var word = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("a") })
  - func initialise() {}
invalid:
  - import "regexp"; var word = regexp.MustCompile("a")
  - func init() {}
---
id: no-stray-output
valid: ['import "fmt"; func f() { fmt.Fprintln(a.stdout, x) }']
invalid: ['import "fmt"; func f() { fmt.Println(x) }', 'import "os"; func f() { write(os.Stdout, x) }']
---
id: exit-only-in-main
valid: ["func f() error { return exitFindings }"]
invalid: ['import "os"; func f() { os.Exit(2) }', 'import "log"; func f() { log.Fatalf(format, err) }']
---
id: no-new-connections
valid: [import "net/url"]
invalid: [import "net/http", import socket "net"]
