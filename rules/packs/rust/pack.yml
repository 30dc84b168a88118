description: Agents' usual bad habits in Rust
