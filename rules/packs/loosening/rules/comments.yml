id: loosening-silenced
severity: warning
tags: [loosening]
message: A check is silenced here.
prompt: Undo this and meet the check, or tell the user why it must stay.
language: [Python, JavaScript, TypeScript, Tsx, Go, Bash]
change: {is: added, when: stop}
rule:
  kind: comment
  any:
    - regex: '(kelpie-ignore|ast-grep-ignore|bully-disable|nosemgrep|NOSONAR)'
    - regex: '#\s*((ruff|flake8):\s*)?(noqa|NOQA|nosec)\b'
    - regex: '#\s*(type|pyright|ty|pyrefly|mypy|pylint|ruff|pytype):\s*(ignore|disable|skip-file|basic|allow|no-|report\w+\s*=\s*false)'
    - regex: '(?i:pragma:?\s*no\s*(cover|branch))'
    - regex: '(eslint|oxlint|tslint)[-:]disable|biome-ignore|deno-lint-ignore|@ts-(ignore|nocheck)'
    - regex: '^/\*\s*eslint\s.*:\s*["'']?(off|0|warn)\b'
    - regex: '(istanbul|c8|v8|node:coverage) (ignore|disable)'
    - regex: '//\s*(nolint|lint:(file-)?ignore|revive:disable|coverage-ignore|#nosec)'
    - regex: 'shellcheck\s+disable'
---
id: loosening-silenced-more
severity: warning
tags: [loosening]
message: This comment silences more than it did.
prompt: Undo this and meet the check, or tell the user why it must stay.
language: [Python, JavaScript, TypeScript, Tsx, Go, Bash]
change: {is: extended, when: stop}
rule:
  kind: comment
  regex: '(noqa|nolint|kelpie-ignore):\s*\w|ignore\[|disable=|(eslint|oxlint)-disable\S*\s+[\w@]'
---
id: loosening-silenced-wholly
severity: warning
tags: [loosening]
message: This comment silences every check of its kind.
prompt: Undo this and meet the check, or tell the user why it must stay.
language: [Python, JavaScript, TypeScript, Tsx, Go, Bash]
change: {is: added, when: stop}
rule:
  kind: comment
  regex: '(#\s*(noqa|(type|pyright):\s*ignore)|//nolint|(eslint|oxlint)-disable\S*|kelpie-ignore|@ts-nocheck)\s*(\*/)?$'
---
id: loosening-silenced-in-python
severity: warning
tags: [loosening]
message: A check is silenced here.
prompt: Undo this and meet the check, or tell the user why it must stay.
language: Python
change: {is: added, when: stop}
rule:
  kind: decorator
  regex: 'no_type_check'
---
id: loosening-silenced-in-typescript
severity: warning
tags: [loosening]
message: A check is silenced here.
prompt: Undo this and meet the check, or tell the user why it must stay.
language: [JavaScript, TypeScript, Tsx]
skip: [tests] # where it asserts that a type is refused
change: {is: added, when: stop}
rule: {kind: comment, regex: '@ts-expect-error'}
---
id: loosening-silenced-in-rust
severity: warning
tags: [loosening]
message: A check is silenced here.
prompt: Undo this and meet the check, or tell the user why it must stay.
language: Rust
change: {is: [added, extended], when: stop}
rule:
  any:
    - {kind: attribute, regex: '(^|,\s*)((allow|expect)\s*\(|coverage\(off\))|tarpaulin_include|^no_coverage'}
    - {kind: line_comment, regex: 'kelpie-ignore|ast-grep-ignore|(LCOV|GRCOV)_EXCL'}
---
id: loosening-silenced-elsewhere
severity: warning
tags: [loosening]
message: A check is silenced here.
prompt: Undo this and meet the check, or tell the user why it must stay.
ignores: ["{,**/}.kelpie/**"]
files: ["*.{vue,svelte,astro,html,css,scss,java,kt,scala,cs,c,h,cc,cpp,hpp,rb,php,swift,lua,ex,exs,sql,tf,toml,yml,yaml}"]
change: {is: added, when: stop}
text: '(#|//|/\*|--)\s*(kelpie-ignore|ast-grep-ignore|(eslint|oxlint|stylelint)-disable|svelte-ignore|@ts-(ignore|nocheck|expect-error)).*'
