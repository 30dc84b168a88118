id: git-no-force-push
command: [git push --force|--mirror, {program: git, subcommand: push, args: +*}]
message: A forced push can throw away other people's commits.
prompt: Use `git push --force-with-lease`, which refuses if the remote has moved.
---
id: git-no-skipped-hooks
command:
  program: git
  subcommand: [commit, push, merge, rebase]
  any:
    - flags: [--no-verify, '-c=core.hooks[Pp]ath=*']
    - env: [HUSKY=0, LEFTHOOK=0, 'SKIP=?*']
message: The repository's hooks must run.
prompt: Fix what the hook reports and try again. If the hook itself is broken, tell the person.
---
id: git-ask-before-discard
command:
  any:
    - git reset --hard
    - git clean --force
    - git checkout|switch|rm --force
    - {program: git, subcommand: checkout, args: '?*', except: {flags: [-b, -B, --orphan]}}
    - {program: git, subcommand: restore, except: {flags: --staged, except: {flags: --worktree}}}
    - git checkout --patch|--pathspec-from-file
    - git stash drop|clear
    - git worktree remove --force
  except: {flags: [--dry-run, --cached]}
  othersWork: true
action: ask
message: This destroys work that is not this conversation's.
prompt: Restore only the files that you alone changed, by name. In any other, undo your own lines with an edit.
---
id: git-ask-before-deleting-branches
command:
  - git branch -D
  - git branch --delete --force
  - git push --delete|--prune
  - {program: git, subcommand: push, args: ':?*'}
action: ask
message: This deletes a branch that may hold the only copy of some commits.
prompt: Use `git branch -d`, which deletes a branch only once it is merged.
---
id: git-ask-before-pushing-main
command:
  program: git
  subcommand: push
  any:
    - args: ['{,+,*:}{,heads/,refs/heads/}{main,master}', ':', '*refs/heads/\*']
    - flags: --all|--mirror
    # The branch that is checked out: by a name for it, by a word that may be one, or for want of any other.
    - branches: [main, master]
      any:
        - subcommand: 'push * {,+,*:}{,refs/heads/}$*'
        - args: '{,+}{HEAD,head,@}'
        - except: [{subcommand: push * *}, {flags: --tags}]
  except: {flags: --dry-run}
action: ask
message: This may publish straight to the main branch.
prompt: Switch to a branch of your own, push that, and open a pull request.
---
id: git-no-interactive
command:
  any: [git rebase --interactive, git add|commit|checkout|restore|reset|stash --patch]
  except:
    - env: [GIT_SEQUENCE_EDITOR=*, GIT_EDITOR=*]
    - flags: [-c=sequence.editor=*, -c=core.editor=*]
    - pipedFrom: printf|echo|yes
    - {flags: --patch, glob: 'git *<*'}
    - git stash show|list
message: This waits for a person at a terminal.
prompt: Stage whole files or use `git apply --cached`. To rebase, set GIT_SEQUENCE_EDITOR to a command that edits the list.
