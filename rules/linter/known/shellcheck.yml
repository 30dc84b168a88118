program: shellcheck
language: bash
skips: ["*.zsh", "*.zsh-theme", ".z*", "*.env", ".env*", "*.tmux"]
settings: [.shellcheckrc, shellcheckrc]
hints:
  - {file: .pre-commit-config.yaml, says: shellcheck}
  - {file: Makefile, says: shellcheck}
  - {file: .github/workflows/*, says: shellcheck}

args: [--format, json1]
unit: file
format: json

allFail: true
codePrefix: SC
noise: "^SC1071 " # the first line names a shell that it cannot read

canary: ")("
