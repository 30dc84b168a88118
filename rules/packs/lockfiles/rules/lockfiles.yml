id: lockfiles-no-edits
tool:
  name: write
  outside: false
  ignored: false
  paths:
    - '{uv,poetry,pdm,Pipfile,yarn,bun,deno,Cargo,Gemfile,composer,mix,pubspec,flake}.lock'
    - '{package-lock.json,pnpm-lock.yaml,go.sum}'
message: A lock file is written by its package manager.
prompt: Change the manifest, then let the package manager update the lock file. In a conflict, check out one side and lock again.
---
id: lockfiles-ask-before-deleting
tool:
  name: delete
  outside: false
  ignored: false
  paths:
    - '{uv,poetry,pdm,Pipfile,yarn,bun,deno,Cargo,Gemfile,composer,mix,pubspec,flake}.lock'
    - '{package-lock.json,pnpm-lock.yaml}'
action: ask
message: Without its lock file, the next install upgrades every dependency.
prompt: Keep the lock file, and update only the package that is at fault.
---
id: lockfiles-allow-checkout
tool: {name: write, paths: ['*.lock', '*-lock.{json,yaml}', go.sum], command: git checkout|restore}
action: allow
message: Taking a lock file from git is no edit by hand.
prompt: Run the package manager afterwards, so that the lock file agrees with the manifest.
