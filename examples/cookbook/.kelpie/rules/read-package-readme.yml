id: read-package-readme
message: Each package has conventions of its own.
order:
  do: {read: packages/$NAME/README.md}
  before: {edit: packages/$NAME/src/**}
