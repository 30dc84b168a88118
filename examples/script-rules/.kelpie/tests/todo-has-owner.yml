id: todo-has-owner
valid:
  - "# TODO(billing): round half to even"
invalid:
  - "# TODO: round half to even"
