id: ask-before-ci
invalid:
  - edit .github/workflows/test.yml
  - shell rm .pre-commit-config.yaml
valid:
  - read .github/workflows/test.yml
  - edit src/workflows.py
