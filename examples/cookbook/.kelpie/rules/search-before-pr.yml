id: search-before-pr
message: Somebody may have opened this pull request already.
order:
  do: {readOutput: [gh pr list, gh search prs]}
  before: gh pr create
