id: typescript-no-as-any
valid: ['const a = b as unknown', 'const c = [1] as const']
invalid: ['(user as any).id', 'const rows = found as any[]', {file: a.tsx, code: 'const a = <B c={d as any} />'}]
---
id: typescript-no-swallowed-errors
valid:
  - 'try { load() } catch (error) { report(error) }'
  - 'try { load() } catch { /* the cache is optional */ }'
  - 'load().catch(report)'
  - 'try { socket.close(); } catch {}'
  - {file: load.test.ts, code: 'try { load() } catch {}'}
  - "// Whoever awaits it gets the error.\nloading.catch(() => {})"
invalid: ['try { load() } catch {}', {file: a.js, code: 'load().catch(() => {})'}]
---
id: typescript-no-pass-through
valid:
  - 'function load(path: string): Config { return parse(path, true) }'
  - 'function make() { let step = first; function run(a: A) { return step(a) } }'
  - 'function equal(a: A, depth: number = -1): boolean { return same(a, depth) }'
  - 'function isUser(value: unknown): value is User { return check(value) }'
  - "/** @deprecated */\nexport function load(path: string): Config { return parse(path) }"
invalid:
  - 'export function load(path: string): Config { return parse(path); }'
  - 'function add(a: number, b: number) { return sum(a, b) }'
---
id: typescript-no-debugger
valid: ['// debugger']
invalid: ['function f() { debugger }']
---
id: typescript-no-debug-prints
valid: ['console.log("Listening on", port)', '(console: Logger) => console.log("DEBUG")']
invalid: ['window.console.log("DEBUG", rows)', 'console.log(`[debug] ${rows}`)', 'console.log("here")', 'console.log({ rows })']
---
id: typescript-no-skipped-tests
valid: ['it("works", () => {})', 'test.skip(isMobile, "needs hover")', 'fit("cover", size)']
invalid: ['it.skip("works", () => {})', 'describe.only("all", function () {})', {file: a.js, code: 'xit("works", async () => {})'}]
---
id: typescript-no-blanket-ignores
valid: ['// @ts-expect-error the types lack this option', '// eslint-disable-next-line no-console']
invalid: ['// @ts-ignore', '// @ts-expect-error', '/* eslint-disable */']
