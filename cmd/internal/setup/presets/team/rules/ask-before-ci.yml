id: ask-before-ci
action: ask
message: These files decide what everyone's changes must pass.
prompt: If a check fails, fix the code and leave the check as it is.
tags: [preset]
tool:
  name: edit
  paths: [.github/workflows, .gitlab-ci.yml, .circleci, .pre-commit-config.yaml, CODEOWNERS]
