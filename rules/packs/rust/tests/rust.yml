id: rust-no-swallowed-errors
valid:
  - fn f() { let file = open(path).ok(); }
  - fn f() { match load() { Ok(a) => keep(a), Err(error) => report(error) } }
  - "fn f() {\n// The file may be gone already.\nremove(path).ok();\n}"
invalid:
  - fn f() { save(path).ok(); }
  - fn f() { match load() { Ok(a) => keep(a), Err(_) => {} } }
---
id: rust-no-pass-through
valid:
  - 'fn load(path: &str) -> Config { parse(path, true) }'
  - 'fn wrap(id: u32) -> Option<u32> { Some(id) }'
  - 'pub fn load(path: &str) -> Config { parse(path) }'
invalid:
  - 'fn load(path: &str) -> Config { parse(path) }'
---
id: rust-no-debug-prints
valid: ['fn f() { println!("Listening on {port}"); }']
invalid: ['fn f() { dbg!(rows); }', 'fn f() { eprintln!("DEBUG: {rows:?}"); }']
---
id: rust-no-stubs
valid: ['fn f() { unreachable!() }', '#[cfg(test)] mod tests { fn f() { todo!() } }']
invalid: ['fn f() { todo!("later") }', 'fn f() { std::todo!() }']
---
id: rust-no-skipped-tests
valid: ["#[test]\n#[ignore = \"needs a database\"]\nfn a() {}"]
invalid: ["#[test]\n#[ignore]\nfn a() {}"]
---
id: rust-no-blanket-ignores
valid: ["#[allow(clippy::too_many_arguments)]\nfn a() {}"]
invalid: ['#![allow(dead_code, unused)]', "#[allow(clippy::all)]\nfn a() {}"]
