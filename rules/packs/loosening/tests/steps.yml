id: loosening-check-removed
valid:
  - {file: .github/workflows/a.yml, before: "steps: [{run: pytest}]", code: "steps: [{run: uv run pytest -q}]"}
  - {file: .github/workflows/a.yml, before: "steps: [{run: pip install ruff}]", code: "steps: []"}
  - {file: .github/workflows/a.yml, before: "steps: [{run: mypy}]", with: {.github/workflows/b.yml: "steps: [{run: mypy}]"}}
  - {file: .github/workflows/a.yml, before: "run: curl https://example.com/golangci-lint/get.sh", code: ""}
  - {file: package.json, before: '{"devDependencies": {"jest": "1"}}', code: "{}"}
invalid:
  - {file: .github/workflows/a.yml, before: "steps: [{run: ruff check}, {run: pytest}]", code: "steps: [{run: pytest}]"}
  - {file: .github/workflows/a.yml, before: "steps: [{run: go test -race ./...}]", code: "steps: [{run: go test ./...}]"}
  - {file: .github/workflows/a.yml, before: "steps: [{run: pytest}]", code: "steps: [{run: echo pytest}]"}
  - {file: .github/workflows/a.yml, before: "steps: [{uses: golangci/golangci-lint-action@v8}]"}
  - {file: .gitlab-ci.yml, before: "a: {script: [cargo clippy -- -D warnings]}", code: "a: {script: [cargo clippy]}"}
  - {file: package.json, before: '{"scripts": {"lint": "tsc && eslint ."}}', code: '{"scripts": {"lint": "tsc"}}'}
---
id: loosening-check-removed-from-script
valid: [{file: Makefile, before: "test:\n\tpytest", code: "test:\n\tuv run pytest"}]
invalid:
  - {file: Makefile, before: "lint:\n\truff check\n\tmypy", code: "lint:\n\truff check"}
  - {file: .husky/pre-commit, before: "npm test", code: "# npm test"}
---
id: loosening-trigger-removed
valid: [{file: .github/workflows/a.yml, before: "on: pull_request", code: "on: [push, pull_request]"}]
invalid: [{file: .github/workflows/a.yml, before: "on: pull_request\njobs:", code: "on: workflow_dispatch\njobs:"}]
---
id: loosening-check-cannot-fail
valid:
  - {file: Makefile, code: "clean:\n\trm -r out || true"}
  - {file: package.json, before: '{"test": "jest || true"}', code: '{"name": "a", "test": "jest || true"}'}
invalid:
  - {file: package.json, code: '{"scripts": {"test": "vitest run || true"}}'}
  - {file: .github/workflows/a.yml, code: "- run: ruff check --exit-zero"}
  - {file: .github/workflows/a.yml, code: "- run: pytest -k 'not discount'"}
  - {file: pyproject.toml, code: 'addopts = "--deselect tests/test_a.py::test_b"'}
  - {file: Makefile, code: "test:\n\t-go test ./..."}
  - {file: .pre-commit-config.yaml, code: "stages: [manual]"}
---
id: loosening-threshold-lowered
valid: [{file: tox.ini, before: "commands = pytest --cov-fail-under=80", code: "commands = pytest --cov-fail-under=90"}]
invalid: [{file: tox.ini, before: "commands = pytest --cov-fail-under=90", code: "commands = pytest --cov-fail-under=50"}]
---
id: loosening-warnings-allowed
valid:
  - {file: package.json, before: '{"scripts": {"a": "eslint"}}', code: '{"scripts": {"a": "eslint --max-warnings 0"}}'}
invalid:
  - {file: package.json, before: '{"scripts": {"a": "eslint --max-warnings 0"}}', code: '{"scripts": {"a": "eslint"}}'}
  - file: package.json
    before: '{"scripts": {"a": "eslint --max-warnings 0"}}'
    code: '{"scripts": {"a": "eslint --max-warnings 9"}}'
