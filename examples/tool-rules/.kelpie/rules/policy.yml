id: no-lock-edits
tool: {name: edit, paths: uv.lock, outside: false}
message: uv writes the lock file.
prompt: Change pyproject.toml, then run `uv lock`.
---
id: ask-before-migrations
tool: {name: edit, paths: migrations/**}
action: ask
message: A migration may already have run in production.
---
id: no-env-reads
tool: {name: read, paths: [.env, .env.*], except: .env.example}
message: Environment files hold secrets.
prompt: Read .env.example for the names of the settings.
---
id: stay-in-project
tool: {name: edit, outside: true, except: /tmp}
message: Write only inside the project.
prompt: Put scratch files in /tmp.
---
id: no-remote-deletes
tool: mcp__github__delete_*
message: Only people delete things on GitHub.
---
id: no-eval
language: Python
severity: error
action: deny
rule: {calls: eval, pattern: $_($TEXT)}
message: eval runs whatever it is given.
prompt: Parse $TEXT with ast.literal_eval or json.loads.
