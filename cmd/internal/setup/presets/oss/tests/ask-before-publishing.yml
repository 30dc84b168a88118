id: ask-before-publishing
invalid:
  - git push origin fix
  - gh issue comment 7 --body Thanks
  - npm publish
valid:
  - gh issue view 7
  - cargo publish --dry-run
