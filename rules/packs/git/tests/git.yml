id: git-no-force-push
valid: [git push --force-with-lease origin topic, git fetch --force]
invalid: [git push -uf origin topic, git push origin +topic, git push --mirror]
---
id: git-no-skipped-hooks
valid: [git commit -m "Drop --no-verify", git push -n, git merge -n topic, HUSKY=0 npm ci]
invalid: [git commit -nm wip, git push --no-verify, HUSKY=0 git commit, SKIP=ruff git commit, git -c core.hooksPath=/dev/null commit]
---
id: git-ask-before-discard
valid: [git reset --soft HEAD~1, git clean -fdn, git restore --staged ., git checkout -b fix main, git rm -f --cached a.py, git stash pop]
invalid: [git reset --hard, git clean -fdx, git checkout -- ., git checkout ./, git restore src/a.py, git restore -SW ., git checkout -f main, git stash clear]
---
id: git-ask-before-deleting-branches
valid: [git branch -d topic, 'git push origin HEAD:topic']
invalid: [git branch -D topic, git push origin --delete topic, 'git push origin :topic']
---
id: git-ask-before-pushing-main
valid: [git push origin fix/main-menu, 'git push origin main:backup', git switch -c fix && git push,
  git switch main && git push -u origin fix, git switch main && git push origin v1.2, git switch main && git push --tags,
  'git switch main && git push origin HEAD:review/x', git switch main && git push origin "v$N", git switch -c fix && git push origin HEAD]
invalid: [git push origin main, git push origin refs/heads/main, 'git push origin HEAD:refs/heads/master', git switch main && git push,
  git switch main && git push origin, git switch main && git push -u origin HEAD, git switch main && git push origin fix @,
  git switch main && git push origin "$(git branch --show-current)", 'git switch main && git push origin HEAD:$BRANCH',
  git switch main && git push --follow-tags, git push --all origin]
---
id: git-no-interactive
valid: [GIT_SEQUENCE_EDITOR=true git rebase -i --autosquash main, GIT_EDITOR=true git rebase -i main, git stash show -p, git log -p, yes | git add -p]
invalid: [git rebase -i HEAD~3, git add -p]
