id: generate-after-schema
message: The Go code is generated from the queries.
order:
  after: {edit: db/queries/*.sql}
  do: go generate
  before: stop
