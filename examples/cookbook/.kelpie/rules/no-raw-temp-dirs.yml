id: no-raw-temp-dirs
language: [TypeScript, Tsx, JavaScript]
severity: error
message: Make a scratch folder with the helper in test/support.
files: [test/**]
ignores: [test/support/**]
rule: {refers: "{fs,fs.promises,fs/promises}.{mkdtemp,mkdtempSync}"}
