id: lockfiles-no-edits
valid: [read uv.lock, edit package.json, shell uv lock, shell cp uv.lock /var/backups/uv.lock]
invalid: [edit uv.lock, edit web/package-lock.json, shell sed -i /x/d go.sum]
---
id: lockfiles-ask-before-deleting
valid: [shell rm -rf node_modules, edit yarn.lock]
invalid: [delete yarn.lock, shell rm -rf node_modules package-lock.json]
---
id: lockfiles-allow-checkout
valid: [edit Cargo.lock, shell git show main:Cargo.lock > Cargo.lock]
invalid: [shell git checkout --theirs -- Cargo.lock]
