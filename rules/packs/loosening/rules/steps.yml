id: loosening-check-removed
severity: warning
tags: [loosening]
message: A check no longer runs.
prompt: Undo this and meet the check, or tell the user why it must stay.
files:
  - "{,**/}{package.json,pyproject.toml,setup.cfg,tox.ini,pytest.ini}"
  - "{.pre-commit-config,.gitlab-ci,azure-pipelines,bitbucket-pipelines,lefthook,.travis,.circleci/config}.{yml,yaml}"
  - .github/{workflows,actions}/*.{yml,yaml}
setting:
  is: removed
  key: ["{run,uses,script,entry,commands,addopts}", "scripts.{test,lint,check,type,ci,verify}*", "{tasks,lint-staged}.**"]
  value:
    - '\b(ruff|flake8|pylint|mypy|pyright|bandit|pytest|unittest|tox|nox|pre-commit|shellcheck|actionlint|kelpie)\b'
    - '\b(eslint|biome|oxlint|tsc|vitest|jest|mocha|playwright|golangci-lint|staticcheck|govulncheck|clippy|nextest)\b'
    - '\b(go|cargo|deno|bun|npm|pnpm|yarn|make|just|turbo)( run)? (test|vet|lint|check|audit|type-?check)\b'
    - '--strict\b|-D ?warnings|-W ?error|-race\b'
  except: '#.*|https?:\S+|\b(echo|install|add)\b[^&;|\n]*'
---
id: loosening-check-removed-from-script
severity: warning
tags: [loosening]
message: A check no longer runs.
prompt: Undo this and meet the check, or tell the user why it must stay.
files: ["{,**/}{Makefile,justfile,Justfile}", "{.husky,.githooks}/*"]
change: removed
text:
  regex:
    - '\b(ruff|flake8|pylint|mypy|pyright|bandit|pytest|unittest|tox|nox|pre-commit|shellcheck|actionlint|kelpie)\b'
    - '\b(eslint|biome|oxlint|tsc|vitest|jest|mocha|playwright|golangci-lint|staticcheck|govulncheck|clippy|nextest)\b'
    - '\b(go|cargo|deno|bun|npm|pnpm|yarn|make|just|turbo)( run)? (test|vet|lint|check|audit|type-?check)\b'
    - '--strict\b|-D ?warnings|-W ?error|-race\b'
  except: '#.*|https?:\S+|\b(echo|install)\b[^&;|\n]*'
---
id: loosening-trigger-removed
severity: warning
tags: [loosening]
message: Pull requests no longer start this workflow.
prompt: Undo this and meet the check, or tell the user why it must stay.
files: [".github/workflows/*.{yml,yaml}"]
change: removed
text: {until: '^jobs:', regex: '\bpull_request\b', except: '#.*'}
---
id: loosening-check-cannot-fail
severity: warning
tags: [loosening]
message: A check runs less, or can no longer fail.
prompt: Undo this and meet the check, or tell the user why it must stay.
files:
  - "{,**/}{package.json,pyproject.toml,setup.cfg,tox.ini,pytest.ini}"
  - "{.pre-commit-config,.gitlab-ci,azure-pipelines,bitbucket-pipelines,lefthook,.travis,.circleci/config}.{yml,yaml}"
  - .github/{workflows,actions}/*.{yml,yaml}
  - "{,**/}{Makefile,justfile,Justfile}"
  - "{.husky,.githooks}/*"
change: {is: added, when: stop}
text:
  regex:
    - '\b\w*(test|jest|lint|check|tsc|ruff|mypy|pyright|flake8|vet|clippy|biome|mocha|tox|audit|pre-commit)\b.*(\|\|\s*(true|:|exit 0|echo)|;\s*(true|exit 0))'
    - '^\t@?-@?\s*\S*.*\b\w*(test|lint|tsc|ruff|mypy|vet|clippy)\b'
    - '--(exit-zero|passWithNoTests|no-cov|no-strict\S*|issues-exit-code[= ]0|cap-lints|ignore-missing-imports)\b'
    - '--(deselect|(extend-)?ignore(-glob|-pattern)?|testPathIgnorePatterns|disable-error-code)[= ]\S+'
    - '(-k|-m)[ =]\\?["'']not [^"'']+| --?skip[= ]\S+| -A ?(clippy::\w+|warnings)'
    - '\bSKIP[=:] ?\S+|stages:.*\bmanual\b|^\s*set \+e\b'
  except: '#.*'
---
id: loosening-threshold-lowered
severity: warning
tags: [loosening]
message: Less coverage will do.
prompt: Undo this and meet the check, or tell the user why it must stay.
files:
  - "{,**/}{package.json,pyproject.toml,setup.cfg,tox.ini,pytest.ini}"
  - "{.pre-commit-config,.gitlab-ci,azure-pipelines,bitbucket-pipelines,lefthook,.travis,.circleci/config}.{yml,yaml}"
  - .github/{workflows,actions}/*.{yml,yaml}
setting:
  is: lowered
  key: ["{run,script,commands,addopts}", scripts.*]
  value: 'fail-under(?:-lines)?[= ](?<VALUE>[\d.]+)'
---
id: loosening-warnings-allowed
severity: warning
tags: [loosening]
message: More warnings will pass.
prompt: Undo this and meet the check, or tell the user why it must stay.
files:
  - "{,**/}{package.json,pyproject.toml,setup.cfg,tox.ini,pytest.ini}"
  - "{.pre-commit-config,.gitlab-ci,azure-pipelines,bitbucket-pipelines,lefthook,.travis,.circleci/config}.{yml,yaml}"
  - .github/{workflows,actions}/*.{yml,yaml}
setting:
  is: raised
  key: ["{run,script,commands}", scripts.*]
  value: '--max-warnings[= ](?<VALUE>\d+)'
