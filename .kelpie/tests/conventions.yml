id: write-through-disk
valid: ["func f() { disk.Write(path, text) }", "func f() { os.CreateTemp(dir, name) }"]
invalid: ["func f() { os.WriteFile(path, text, 0o644) }", "func f() { os.Create(path) }"]
---
id: no-work-at-start
valid:
  - var word = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("a") })
  - func initialise() {}
invalid:
  - var word = regexp.MustCompile("a")
  - func init() {}
---
id: no-stray-output
valid: ["func f() { fmt.Fprintln(a.stdout, x) }"]
invalid: ["func f() { fmt.Println(x) }", "func f() { fmt.Fprintln(os.Stdout, x) }"]
---
id: exit-only-in-main
valid: ["func f() error { return exitFindings }"]
invalid: ["func f() { os.Exit(2) }", "func f() { log.Fatalf(format, err) }"]
---
id: no-new-connections
valid: [import "net/url"]
invalid: [import "net/http", import socket "net"]
