id: loosening-more-ignored
severity: warning
tags: [loosening]
message: A tool leaves out more.
prompt: Undo this and meet the check, or tell the user why it must stay.
files:
  - "{,**/}{pyproject.toml,setup.cfg,tox.ini,package.json,Cargo.toml}"
  - "{,**/}{,.}{ruff,mypy,pytest,ty,clippy,golangci,codecov,pre-commit-config,gitlab-ci,testcoverage}.{toml,ini,yml,yaml,json}"
  - "{,**/}{,.}{flake8,pylintrc,coveragerc,shellcheckrc,eslintrc,oxlintrc,nycrc,c8rc,mocharc}{,.json,.js,.cjs,.yml,.yaml}"
  - "{,**/}{tsconfig,jsconfig,pyrightconfig,biome}{,.*}.{json,jsonc}"
  - "{,**/}{eslint,jest,vitest,vite,playwright,next}.config.*"
  - .github/workflows/*.{yml,yaml}
setting:
  is: added
  key:
    - "{ruff,flake8,pylint,pylintrc,mypy*,*pyright,pyrightconfig,ty,bandit,coverage,coveragerc,pytest}.**.{,extend-}{ignore,exclude,per-file-ignores,per-file-ignores.*}"
    - "{ruff,flake8,pylint,pylintrc,mypy*,*pyright,pyrightconfig,ty,bandit,coverage,coveragerc,pytest}.**.{disable,disable-error-code,skips,omit,exclude-lines,exclude-also,ignore-paths,norecursedirs}"
    - "{eslint*,oxlintrc,biome}.**.{ignore,ignores,ignorePatterns,globalIgnores}"
    - "{jest,vitest,test,playwright,nyc*,c8*,mocha*}.**.{exclude,ignore,testIgnore,grepInvert,*PathIgnorePatterns}"
    - "{tsconfig,jsconfig}.exclude"
    - golangci.**.{disable,disabled-checks,exclude,exclude-dirs,exclude-files,exclude-functions,skip-dirs,skip-files}
    - golangci.**.{exclusions.{paths,presets},{exclusions.rules,exclude-rules}.*}
    - "{shellcheckrc.disable,codecov.ignore,pre-commit-config.**.{exclude,skip},on.*.{paths,branches}-ignore}"
  except: '^(\./|\*\*/)*\.?(node_modules|dist|build|out|coverage|target|venv|next|vendor|__pycache__|tox|git)(/.*)?$'
---
id: loosening-less-selected
severity: warning
tags: [loosening]
message: A tool looks at less.
prompt: Undo this and meet the check, or tell the user why it must stay.
files:
  - "{,**/}{pyproject.toml,setup.cfg,tox.ini,package.json,Cargo.toml}"
  - "{,**/}{,.}{ruff,mypy,pytest,ty,clippy,golangci,codecov,pre-commit-config,gitlab-ci,testcoverage}.{toml,ini,yml,yaml,json}"
  - "{,**/}{,.}{flake8,pylintrc,coveragerc,shellcheckrc,eslintrc,oxlintrc,nycrc,c8rc,mocharc}{,.json,.js,.cjs,.yml,.yaml}"
  - "{,**/}{tsconfig,jsconfig,pyrightconfig,biome}{,.*}.{json,jsonc}"
  - "{,**/}{eslint,jest,vitest,vite,playwright,next}.config.*"
  - .github/workflows/*.{yml,yaml}
setting:
  is: removed
  key:
    - "{ruff,flake8,pylint,pylintrc,mypy*,*pyright,pyrightconfig,ty,bandit,coverage,coveragerc,pytest}.**.{select,extend-select,enable,enable-error-code,include,files,testpaths,source}"
    - "{jest,vitest,test,playwright}.**.{include,testMatch,collectCoverageFrom}"
    - "{{tsconfig,jsconfig}.include,{eslintrc,eslintConfig}.extends,golangci.{linters,formatters}.enable,pre-commit-config.**.hooks.id}"
---
id: loosening-less-strict
severity: warning
tags: [loosening]
message: A tool is less strict.
prompt: Undo this and meet the check, or tell the user why it must stay.
files:
  - "{,**/}{pyproject.toml,setup.cfg,tox.ini,package.json,Cargo.toml}"
  - "{,**/}{,.}{ruff,mypy,pytest,ty,clippy,golangci,codecov,pre-commit-config,gitlab-ci,testcoverage}.{toml,ini,yml,yaml,json}"
  - "{,**/}{,.}{flake8,pylintrc,coveragerc,shellcheckrc,eslintrc,oxlintrc,nycrc,c8rc,mocharc}{,.json,.js,.cjs,.yml,.yaml}"
  - "{,**/}{tsconfig,jsconfig,pyrightconfig,biome}{,.*}.{json,jsonc}"
  - "{,**/}{eslint,jest,vitest,vite,playwright,next}.config.*"
  - .github/workflows/*.{yml,yaml}
setting:
  is: lowered
  key:
    - compilerOptions.{strict*,alwaysStrict,noImplicit*,noUn*,noFallthrough*,exactOptional*,useUnknown*,checkJs}
    - "{ruff,flake8,pylint,pylintrc,mypy*,*pyright,pyrightconfig,ty,bandit,coverage,coveragerc,pytest}.**.{strict*,xfail-strict,disallow-*,warn-*,check-untyped-defs,typeCheckingMode,report?*,fail-under,branch}"
    - "{eslint*,oxlintrc,biome,ty}.**.{rules.*,categories.*,linter.enabled}"
    - biome.**.rules.*.{*,*.level}
    - "{coverageThreshold,thresholds}.**"
    - "{nyc*,c8*}.{check-coverage,lines,branches,functions,statements}"
    - "{codecov.**.target,testcoverage.threshold.*,playwright.**.forbidOnly,jobs.**.if}"
    - golangci.{linters.{default,enable-all},run.{tests,issues-exit-code}}
    - Cargo.**.lints.*.{*,*.level}
---
id: loosening-more-lenient
severity: warning
tags: [loosening]
message: A tool lets more pass.
prompt: Undo this and meet the check, or tell the user why it must stay.
files:
  - "{,**/}{pyproject.toml,setup.cfg,tox.ini,package.json,Cargo.toml}"
  - "{,**/}{,.}{ruff,mypy,pytest,ty,clippy,golangci,codecov,pre-commit-config,gitlab-ci,testcoverage}.{toml,ini,yml,yaml,json}"
  - "{,**/}{,.}{flake8,pylintrc,coveragerc,shellcheckrc,eslintrc,oxlintrc,nycrc,c8rc,mocharc}{,.json,.js,.cjs,.yml,.yaml}"
  - "{,**/}{tsconfig,jsconfig,pyrightconfig,biome}{,.*}.{json,jsonc}"
  - "{,**/}{eslint,jest,vitest,vite,playwright,next}.config.*"
  - .github/workflows/*.{yml,yaml}
setting:
  is: raised
  key:
    - compilerOptions.{allowUn*,suppress*,noCheck}
    - "{ruff,flake8,pylint,pylintrc,mypy*,*pyright,pyrightconfig,ty,bandit,coverage,coveragerc,pytest}.**.{ignore-errors,ignore-missing-imports,allow-*,no-strict-optional,max-*,line-length}"
    - "{continue-on-error,allow-failure,passWithNoTests,ignoreBuildErrors,ignoreDuringBuilds,dangerously*}"
    - "{codecov.**.{informational,threshold},clippy.*-threshold,golangci.**.{disable-all,m??-complexity}}"
---
id: loosening-ignore-file
severity: warning
tags: [loosening]
message: Files are left out of a check.
prompt: Undo this and meet the check, or tell the user why it must stay.
files: ["{,**/}{.ignore,.eslintignore,.bully-ignore}"]
change: {is: added, when: stop}
text:
  regex: '^[^#!\s].*'
  except: '^/?(\./|\*\*/)*\.?(node_modules|dist|build|out|coverage|target|venv|next|vendor|__pycache__|tox|git)(/.*)?$'
---
id: loosening-marked-generated
severity: warning
tags: [loosening]
message: Rules leave these files alone now.
prompt: Undo this and meet the check, or tell the user why it must stay.
files: ["{,**/}.gitattributes"]
change: {is: added, when: stop}
text: '^[^#\n]* linguist-(generated|vendored)(=true)?( |$)'
