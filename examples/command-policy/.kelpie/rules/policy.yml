id: no-pip-install
command: pip install
message: This project's dependencies are managed by uv.
prompt: Use `uv add PACKAGE`, or `uv pip install` for a package that the project should not record.
---
id: no-force-push
command: [git push --force, {program: git, subcommand: push, args: +*}]
message: A forced push can throw away other people's commits.
prompt: Use `git push --force-with-lease`, which refuses if the remote has moved.
---
id: no-hard-reset
command: git reset --hard
message: A hard reset destroys uncommitted work.
prompt: Use `git stash` to set changes aside, or `git reset --keep` to move the branch.
---
id: no-verify
command: git commit --no-verify
message: Commit hooks must run.
prompt: Fix what the hook reports, then commit again.
---
id: ask-before-push
command: git push
action: ask
message: Pushing publishes this work.
