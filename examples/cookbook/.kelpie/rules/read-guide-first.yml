id: read-guide-first
message: The API has conventions of its own.
order:
  do: {read: docs/api-guide.md}
  before: {edit: api/**}
