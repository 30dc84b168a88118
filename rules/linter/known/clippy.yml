program: cargo
files: ["*.rs"]
skips: [vendor, fixtures, testdata]
settings: [Cargo.toml]
homes:
  - [{file: Cargo.toml, says: '(?m)^\s*\[workspace[].]'}]
  - [Cargo.toml]
needsHome: true

# Without a lock file, cargo would write one.
args: [clippy, --quiet, --workspace, --keep-going, --message-format, json]
unit: project
format: json
writes: true
variants:
  - when: [Cargo.lock]
    args: [clippy, --quiet, --workspace, --keep-going, --message-format, json, --locked]
    unit: project
guards:
  - {when: [Cargo.lock], without: [--fix, --locked, --frozen], add: [--locked]}
  - {without: [--fix, --locked, --frozen], writes: true}

findingCodes: [101]
blocked: '"code":"E\d{4}"'

# Cargo would take what it built from a copy for a build of the project.
copyEnv: ["CARGO_TARGET_DIR={cache}"]
canary: 'const _: u8 = "";'
