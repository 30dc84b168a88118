id: check-before-push
message: Find mistakes before CI does.
order:
  after: {edit: src/**}
  do: npm run check
  before: git push
