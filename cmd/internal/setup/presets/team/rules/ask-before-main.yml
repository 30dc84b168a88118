id: ask-before-main
action: ask
message: Changes reach the main branch through review.
prompt: Make a branch with `git switch -c NAME` and commit there. Leave merging to a person.
tags: [preset]
command:
  - {program: git, subcommand: commit, branches: [main, master]}
  - gh pr merge
