id: changelog
valid:
  - README.md
  - |
    src/greet.sh
    CHANGES.md
invalid:
  - src/greet.sh
---
id: rollback
valid:
  - |
    migrations/002-email.up.sql
    migrations/002-email.down.sql
invalid:
  - |
    migrations/002-email.up.sql
    migrations/001-users.down.sql
---
id: tests-pass
valid: [CHANGES.md]
invalid: [tests/run.sh]
