id: no-env-mutation
language: Rust
severity: error
message: Other threads read the environment. Pass the value instead.
files: [crates/**]
rule: {refers: [std::env::set_var, std::env::remove_var]}
