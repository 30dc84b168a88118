description: Agents' usual bad habits in Rust
skip: [generated, vendored]
