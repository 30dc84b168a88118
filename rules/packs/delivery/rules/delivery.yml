id: delivery-commit-own-work
command:
  any: [git commit, git merge|rebase|cherry-pick|revert|am --continue]
  except: {flags: --dry-run}
  othersWork: true
action: ask
message: This commit would hold work that is not this conversation's.
prompt: >-
  Commit only your own files, by name: `git add FILE... && git commit -m MESSAGE -- FILE...` leaves all else as it is. In a
  file that you both changed, stage only your own lines, with `git apply --cached`. Never discard or unstage the rest.
---
id: delivery-push-to-origin
command:
  - any: ['git push ?*', git push --repo]
    except: [git push origin, {flags: --repo=origin, except: 'git push ?*'}, git push --dry-run]
  - {program: git, subcommand: push, flags: ['-c=remote.*[uU]rl=*', '-c=remote.push[dD]efault=*', '-c=url.*']}
  - git remote set-url|rename|remove|rm origin
  - git remote set-url --push origin
  - {program: git, subcommand: config, glob: ['git * remote.origin.*[uU]rl ?*', 'git * remote.push[dD]efault ?*']}
action: ask
message: This sends work somewhere other than the project's own origin.
prompt: Push your branch with `git push -u origin HEAD`, and tell the person if it belongs elsewhere.
---
id: delivery-draft-pull-requests
command:
  any: [gh pr create|new, glab mr create|new, hub pull-request]
  except:
    - {any: [{flags: [--draft, --wip]}, hub -d], except: {flags: --draft=false}}
    - flags: [--dry-run, --web, -w]
message: A pull request starts as a draft.
prompt: Add `--draft`. The person marks it ready.
---
id: delivery-ask-before-merging
command:
  any:
    - gh pr merge|ready
    - glab mr merge|accept
    - glab mr update --ready|-r
    - hub merge
    - {program: [gh, glab], subcommand: api, args: '*/merge', flags: ['--method=[pP][uU][tT]', '-X=[pP][uU][tT]']}
    - {program: gh, subcommand: api, glob: ['gh *mergePullRequest*', 'gh *enablePullRequestAutoMerge*', 'gh */merges *']}
    - program: git
      subcommand: merge
      branches: [main, master]
      except: {args: ['@?u*', '{origin,upstream}/{main,master}']}
    - {program: git, subcommand: push, args: '{,+,*:}{,refs/heads/}{main,master}'}
    - {program: git, subcommand: push, branches: [main, master], any: [{args: [HEAD, '@']}, {except: 'git push ?* ?*'}]}
    - git push --all
  except: {flags: [--dry-run, --disable-auto, --undo, --abort, --quit, --continue]}
action: ask
message: Whether work is ready, and merged, is for the person to say.
prompt: Push a branch of your own, open a draft pull request, and tell the person that it is there.
---
id: delivery-ask-before-merging-by-tool
tool: {name: ['mcp__*__merge_pull_request', 'mcp__*__merge_merge_request']}
action: ask
message: Whether work is merged is for the person to say.
prompt: Leave the pull request open, and tell the person that it is there.
---
id: delivery-ask-before-tagging
command:
  any:
    - any: ['git tag ?*']
      except: {flags: [--list, --verify, -n, --contains, --no-contains, --points-at, --merged, --no-merged]}
    - git push --tags|--follow-tags|--mirror
    - git push * tag
    - program: git
      subcommand: push
      args: ['{,+,*:}{,refs/}tags/*', '{,+,*:}v[0-9]{,[0-9]}', '{,+,*:}{,v}[0-9]{,[0-9]}{,[0-9]}{,[0-9]}.[0-9]*']
    - {any: ['npm|pnpm version ?*', yarn version], except: {flags: [--no-git-tag-version, --git-tag-version=false]}}
    - changeset tag
  except: {flags: --dry-run}
action: ask
message: A tag names a release, and often starts one.
prompt: Push only your branch, and tell the person which tag you would make.
---
id: delivery-ask-before-releasing
command:
  any:
    - gh|glab|hub release create|new|upload|edit|delete|delete-asset
    - program: gh
      subcommand: api
      args: '*/releases'
      flags: ['--method=[pP][oO][sS][tT]', --field, --raw-field, --input]
      except: {flags: '--method=[gG][eE][tT]'}
    - gh workflow run *[rR]elease*|*[pP]ublish*
    - program: goreleaser
      any: [{subcommand: release|r|publish}, {except: {args: '?*'}}]
      except: {flags: [--snapshot, '--skip=*publish*']}
    - {program: [semantic-release, release-it], except: {flags: [-d, --noop, --print]}}
    - changeset publish
    - lerna publish|version
    - nx release
    - cargo release --execute|-x
    - release-plz release
    - rake release
    - {program: mvn, args: ['release:{prepare,perform}']}
  except: {flags: [--dry-run, --version]}
action: ask
message: A release reaches users, and cannot be taken back.
prompt: Get the notes and the version ready on a branch, and tell the person which command releases it.
---
id: delivery-ask-before-publishing
command:
  any:
    - npm|pnpm|yarn|bun publish|unpublish|deprecate
    - npm|pnpm dist-tag add|rm
    - yarn npm publish
    - deno|jsr|vsce|ovsx publish|unpublish
    - uv|poetry|pdm|hatch|flit|rye|maturin publish
    - twine|maturin|anaconda|conan|luarocks upload
    - setup.py upload
    - cargo publish|yank
    - gem push|yank
    - {program: mvn, args: [deploy, 'deploy:*', '*:deploy']}
    - {program: gradle, args: '{,*:}publish*', except: {args: '*ToMavenLocal'}}
    - sbt publish|publishSigned|+publish|+publishSigned
    - dotnet nuget push|delete
    - nuget|choco push
    - dart|flutter pub publish
    - pod trunk push
    - swift package-registry publish
    - mix hex.publish
    - cabal|stack upload
    - helm|oras push
    - docker|podman|nerdctl|buildah push
    - docker|podman image|manifest|compose push
    - docker build|buildx --push
    - Publish-Module|Publish-PSResource|publish-module|publish-psresource
  except:
    - {flags: --dry-run, except: {flags: --dry-run=false}}
    - {program: [dart, flutter], flags: -n}
action: ask
message: What is published reaches users, and cannot be taken back.
prompt: Check the package with a dry run or a local build, and tell the person which command publishes it.
