id: tasks-are-traced
language: Python
severity: error
message: Give this task the decorator heron.tracing.traced.
files: [heron/tasks/**]
rule:
  kind: function_definition
  has: {field: name, regex: "^[^_]"}
  not:
    any:
      - inside: {any: [kind: function_definition, kind: class_definition], stopBy: end}
      - follows: {kind: decorator, has: {any: [refers: heron.tracing.traced, calls: heron.tracing.traced]}, stopBy: end}
