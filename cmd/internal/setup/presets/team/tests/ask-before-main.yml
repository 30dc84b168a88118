id: ask-before-main
invalid:
  - git switch main && git commit -m Fix
  - gh pr merge 12
valid:
  - git switch -c fix && git commit -m Fix
  - git pull origin main
