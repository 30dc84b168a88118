id: loosening-test-removed-in-python
valid:
  - {file: test_a.py, before: "def test_a():\n    assert f() == 1", code: "def test_b():\n    assert f() == 1"}
  - {file: test_a.py, before: "def test_a():\n    assert f() == 1", code: "def test_a():\n    assert f(2) == 1"}
  - {file: test_a.py, before: "def test_a():\n    assert f()", code: "", with: {test_b.py: "def test_a():\n    assert f()"}}
invalid:
  - {file: test_a.py, before: "def test_a():\n    assert f()"}
  - {file: test_a.py, before: "def test_a():\n    f()", code: "def _test_a():\n    f()"}
  - {file: tests/test_a.py, before: "def test_a():\n    f()", with: {tests/a.py: "def test_a():\n    f()"}}
---
id: loosening-assertion-removed-in-python
valid:
  - {file: a.py, before: "assert x", code: "pass"}
  - {file: tests/test_a.py, before: "assert f() == 1", code: "check()", with: {tests/helpers.py: "assert f() == 1"}}
invalid:
  - {file: tests/a.py, before: "def test_a():\n    assert f()\n    assert g()", code: "def test_a():\n    assert f()"}
  - {file: test_a.py, before: "def test_a(self):\n    self.assertEqual(f(), 1)", code: "def test_a(self):\n    f()"}
  - {file: test_a.py, before: "def test_a():\n    assert f()", code: "def test_a():\n    pass  # assert f()"}
---
id: loosening-test-removed-in-typescript
valid:
  - {file: a.test.ts, before: 'it("a", () => { expect(f()).toBe(1) })', code: 'it("b", () => { expect(f()).toBe(1) })'}
invalid:
  - {file: a.test.ts, before: 'it("a", () => { f() })', code: ""}
  - {file: test/a.js, before: 'it("a", () => { assert.ok(f()) })', code: 'it("a", () => { f() })'}
  - {file: a.spec.tsx, before: 'test("a", async () => { await expect(f()).rejects.toThrow() })', code: 'test("a", () => {})'}
---
id: loosening-test-removed-in-go
valid:
  - {before: "package a\nfunc TestA(t *testing.T) { t.Fatal(1) }", code: "package a\nfunc TestB(t *testing.T) { t.Fatal(1) }"}
invalid:
  - {before: "package a\nfunc TestA(t *testing.T) { f() }", code: "package a"}
  - {before: "package a\nfunc TestA(t *testing.T) { t.Errorf(\"no\") }", code: "package a\nfunc TestA(t *testing.T) { t.Logf(\"no\") }"}
  - {before: "package a\nfunc TestA(t *testing.T) { require.NoError(t, f()) }", code: "package a\nfunc TestA(t *testing.T) { f() }"}
---
id: loosening-test-removed-in-rust
valid:
  - {before: "fn f() { assert!(x); }", code: "fn f() {}"}
invalid:
  - {before: "#[test]\nfn a() { f(); }", code: "fn a() { f(); }"}
  - {before: "#[tokio::test]\nasync fn a() { assert_eq!(f(), 1); }", code: "#[tokio::test]\nasync fn a() { f(); }"}
---
id: loosening-test-skipped-in-python
valid:
  - "@pytest.mark.slow\ndef test_a():\n    assert f()"
  - "def test_a():\n    def helper():\n        return 1\n    assert helper()"
invalid:
  - "import pytest\n@pytest.mark.skip(reason='flaky')\ndef test_a(): pass"
  - "from pytest import mark\n@mark.xfail\ndef test_a(): pass"
  - "from unittest import skipIf\n@skipIf(True, '')\ndef test_a(): pass"
  - "def test_a(self):\n    self.skipTest('later')"
  - "def test_a():\n    return\n    assert f()"
  - "collect_ignore = ['test_a.py']"
---
id: loosening-test-skipped-in-typescript
valid: ['it("a", () => { return f() })', "query.skip(10)"]
invalid:
  - 'it.skip("a", () => {})'
  - 'describe.only("a", () => {})'
  - 'xit("a", () => {})'
  - 'test("a", { skip: true }, () => {})'
  - 'it("a", () => { return; expect(f()).toBe(1) })'
  - {before: 'it("a", () => {})', code: 'it.todo("a")'}
---
id: loosening-test-skipped-in-go
valid: ["package a\nfunc TestA(t *testing.T) { if x { return }; f() }"]
invalid:
  - "package a\nfunc TestA(t *testing.T) { t.Skip(\"flaky\") }"
  - "//go:build ignore\n\npackage a"
  - "package a\nfunc TestA(t *testing.T) {\n\treturn\n\tf()\n}"
---
id: loosening-test-skipped-in-rust
valid: ["#[test]\nfn a() {}"]
invalid: ["#[test]\n#[ignore = \"flaky\"]\nfn a() {}", "#[cfg(any())]\nmod tests {}"]
---
id: loosening-assertion-void-in-python
valid: ["assert f() == f()", "assert x is True", "try:\n    assert f()\nexcept AssertionError:\n    raise"]
invalid:
  - {before: "assert f() == 1", code: "assert True"}
  - {before: "assert f() == 1", code: "assert f() == 1 or True"}
  - "assert price == price"
  - "self.assertTrue(True)"
  - "try:\n    assert f()\nexcept AssertionError:\n    pass"
---
id: loosening-assertion-void-in-typescript
valid: ["expect(f()).toBe(f())", "expect(ok).toBe(true)", "expect(a).not.toBe(a)"]
invalid:
  - "expect(true).toBe(true)"
  - "expect(total).toEqual(total)"
  - "assert.ok(true)"
  - "expect(f(1) || true).toBe(true)"
  - "try { expect(f()).toBe(1) } catch {}"
---
id: loosening-assertion-void-in-go
valid: ["package a\nfunc TestA(t *testing.T) { assert.Equal(t, want, got) }"]
invalid:
  - "package a\nfunc TestA(t *testing.T) { assert.True(t, true) }"
  - "package a\nfunc TestA(t *testing.T) { assert.Equal(t, got, got) }"
  - "package a\nfunc TestA(t *testing.T) { if false && got != 1 { t.Fatal(got) } }"
---
id: loosening-assertion-void-in-rust
valid: ["fn a() { assert_eq!(a, b); }"]
invalid: ["fn a() { assert!(true); }", "fn a() { assert_eq!(a, a); }", "fn a() { assert!(a == 1 || true); }"]
