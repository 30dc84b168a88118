- id: kelpie
  name: kelpie
  description: Fail on findings that the staged change creates.
  language: golang
  entry: kelpie check --staged
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
