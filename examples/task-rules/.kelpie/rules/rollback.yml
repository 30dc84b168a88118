id: rollback
message: Every migration can be undone.
prompt: Write migrations/$NAME.down.sql, which restores the schema as it was.
task:
  when: migrations/$NAME.up.sql
  require: migrations/$NAME.down.sql
  before: [stop, git commit]
