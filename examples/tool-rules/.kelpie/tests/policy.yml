id: no-lock-edits
valid: [read uv.lock, shell uv lock, shell cp uv.lock /var/backups/uv.lock]
invalid: [edit uv.lock, delete api/uv.lock, shell sed -i s/1.2/1.3/ uv.lock]
---
id: ask-before-migrations
valid: [edit app/models.py]
invalid: [edit migrations/0007_users.py, shell cd migrations && rm 0007_users.py]
---
id: no-env-reads
valid: [read .env.example, shell grep .env .gitignore]
invalid: [read .env, read api/.env.production, shell source .env]
---
id: stay-in-project
valid: [edit app/main.py, read /etc/hosts, shell make > /tmp/build.log 2> /dev/null]
invalid: [edit /etc/hosts, shell echo done >> /var/log/notes]
---
id: no-remote-deletes
valid: [mcp__github__get_issue]
invalid: [mcp__github__delete_file]
---
id: no-eval
valid: [ast.literal_eval(text)]
invalid: [eval(text)]
