- id: kelpie
  name: kelpie
  description: Fail on findings that a commit or a range of commits creates, or on any under --all-files.
  language: golang
  entry: kelpie check --pre-commit --
  require_serial: true
  always_run: true
  stages: [pre-commit]
- id: kelpie-commit-msg
  name: kelpie (commit message)
  description: Hold a commit's message to the rules on commit messages.
  language: golang
  entry: kelpie check --commit-msg
  stages: [commit-msg]
