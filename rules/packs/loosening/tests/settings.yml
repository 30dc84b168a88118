id: loosening-more-ignored
valid:
  - {file: ruff.toml, before: 'ignore = ["E"]', code: 'ignore = ["E501"]'}
  - {file: ruff.toml, before: 'ignore = ["E501"]', code: "[lint]\nignore = [\"E501\"]"}
  - {file: ruff.toml, before: 'ignore = ["B", "E"]', code: 'ignore = ["E", "B"]'}
  - {file: tsconfig.json, before: "{}", code: '{"exclude": ["node_modules", "dist"]}'}
  - {file: pyproject.toml, before: "", code: "[tool.hatch.build]\nexclude = [\"tests\"]"}
invalid:
  - {file: pyproject.toml, before: "", code: "[tool.ruff.lint.per-file-ignores]\n\"src/a.py\" = [\"F821\"]"}
  - {file: pyproject.toml, before: "", code: "[tool.coverage.run]\nomit = [\"src/a.py\"]"}
  - {file: pyproject.toml, before: "", code: "[tool.mypy]\ndisable_error_code = [\"arg-type\"]"}
  - {file: setup.cfg, before: "[flake8]\nignore = E501", code: "[flake8]\nignore = E501,\n    F821"}
  - {file: .flake8, before: "[flake8]", code: "[flake8]\nextend-ignore = F821"}
  - {file: mypy.ini, before: "[mypy]", code: "[mypy]\nexclude = src/a.py"}
  - {file: pyrightconfig.json, before: "{}", code: '{"ignore": ["src/a.py"]}'}
  - {file: tsconfig.json, before: "{}", code: "{\n  // later\n  \"exclude\": [\"src/a.ts\",],\n}"}
  - {file: eslint.config.js, before: "export default []", code: 'export default [{ ignores: ["src/a.ts"] }]'}
  - {file: eslint.config.mjs, before: "export default []", code: 'export default [globalIgnores(["src/a.ts"])]'}
  - {file: vitest.config.ts, before: "export default {}", code: 'export default defineConfig({ test: { exclude: ["a.test.ts"] } })'}
  - {file: package.json, before: "{}", code: '{"jest": {"testPathIgnorePatterns": ["cart"]}}'}
  - {file: .golangci.yml, before: "linters: {}", code: "linters: {disable: [errcheck]}"}
  - {file: .golangci.yml, before: "linters: {}", code: "linters: {exclusions: {rules: [{path: a.go, linters: [gosec]}]}}"}
  - {file: .shellcheckrc, before: "", code: "disable=SC2086"}
  - {file: .pre-commit-config.yaml, before: "repos: []", code: "exclude: ^src/\nrepos: []"}
  - {file: .github/workflows/ci.yml, before: "on: {pull_request: {}}", code: "on: {pull_request: {paths-ignore: [src/**]}}"}
---
id: loosening-less-selected
valid:
  - {file: ruff.toml, before: 'select = ["E501"]', code: 'select = ["E"]'}
  - {file: ruff.toml, before: 'select = ["E", "F"]', code: 'select = ["ALL"]'}
  - {file: pyproject.toml, before: "[tool.ruff]\nselect = [\"E\"]", code: "", with: {ruff.toml: 'select = ["E"]'}}
invalid:
  - {file: ruff.toml, before: 'select = ["E", "F"]', code: 'select = ["E"]'}
  - {file: ruff.toml, before: 'select = ["E"]', code: 'select = ["E501"]'}
  - {file: pytest.ini, before: "[pytest]\ntestpaths = tests", code: "[pytest]\ntestpaths = tests/unit"}
  - {file: .golangci.yml, before: "linters: {enable: [gosec, revive]}", code: "linters: {enable: [revive]}"}
  - {file: .pre-commit-config.yaml, before: "repos: [{hooks: [{id: ruff}, {id: mypy}]}]", code: "repos: [{hooks: [{id: ruff}]}]"}
  - {file: .pre-commit-config.yaml, before: "repos: [{hooks: [{id: ruff}]}]"}
---
id: loosening-less-strict
valid:
  - {file: tsconfig.json, before: "{}", code: '{"compilerOptions": {"strict": true}}'}
  - {file: .eslintrc.json, before: '{"rules": {"no-eval": "error"}}', code: '{"rules": {"no-eval": 2}}'}
  - {file: .coveragerc, before: "[report]\nfail_under = 80", code: "[report]\nfail_under = 90"}
invalid:
  - {file: tsconfig.json, before: '{"compilerOptions": {"strict": true}}', code: '{"compilerOptions": {}}'}
  - {file: tsconfig.base.json, before: "{}", code: '{"compilerOptions": {"noImplicitAny": false}}'}
  - {file: pyproject.toml, before: "[tool.mypy]\nstrict = true", code: "[tool.mypy]\nstrict = false"}
  - {file: mypy.ini, before: "[mypy]\nwarn_return_any = True", code: "[mypy]\nwarn_return_any = False"}
  - {file: pyrightconfig.json, before: '{"typeCheckingMode": "strict"}', code: '{"typeCheckingMode": "basic"}'}
  - {file: .coveragerc, before: "[report]\nfail_under = 90", code: "[report]\nfail_under = 60"}
  - {file: eslint.config.js, before: "export default []", code: 'export default [{ rules: { "@ts/no-any": "off" } }]'}
  - {file: .eslintrc.json, before: '{"rules": {"no-eval": ["error"]}}', code: '{"rules": {"no-eval": ["warn"]}}'}
  - {file: biome.json, before: "{}", code: '{"linter": {"rules": {"style": {"useConst": "off"}}}}'}
  - file: jest.config.js
    before: "module.exports = { coverageThreshold: { global: { lines: 90 } } }"
    code: "module.exports = { coverageThreshold: { global: { lines: 50 } } }"
  - {file: Cargo.toml, before: "[lints.clippy]\nunwrap_used = \"deny\"", code: "[lints.clippy]\nunwrap_used = \"allow\""}
  - {file: .golangci.yml, before: "run: {}", code: "run: {tests: false}"}
  - {file: .github/workflows/ci.yml, before: "jobs: {test: {}}", code: "jobs: {test: {if: false}}"}
---
id: loosening-more-lenient
valid:
  - {file: ruff.toml, before: "", code: "line-length = 120"}
  - {file: .github/workflows/ci.yml, before: "jobs: {a: {continue-on-error: true}}", code: "jobs: {a: {}}"}
invalid:
  - {file: ruff.toml, before: "line-length = 88", code: "line-length = 200"}
  - {file: pyproject.toml, before: "", code: "[[tool.mypy.overrides]]\nmodule = \"shop.*\"\nignore_errors = true"}
  - {file: .github/workflows/ci.yml, before: "jobs: {a: {}}", code: "jobs: {a: {steps: [{continue-on-error: true}]}}"}
  - {file: .gitlab-ci.yml, before: "test: {}", code: "test: {allow_failure: true}"}
  - {file: next.config.js, before: "export default {}", code: "export default { typescript: { ignoreBuildErrors: true } }"}
---
id: loosening-ignore-file
valid: [{file: .eslintignore, code: "# built\ndist/\n!src/a.ts"}]
invalid: [{file: .eslintignore, before: dist/, code: "dist/\nsrc/a.ts"}]
---
id: loosening-marked-generated
valid: [{file: .gitattributes, code: "*.sh text eol=lf"}]
invalid: [{file: .gitattributes, code: "src/a.go linguist-generated=true"}]
