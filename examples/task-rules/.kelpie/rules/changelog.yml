id: changelog
message: Users learn of changes from the change log.
prompt: Add a line to CHANGES.md that says what changed for users.
task:
  when: src/**
  require: CHANGES.md
