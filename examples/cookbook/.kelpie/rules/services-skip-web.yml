id: services-skip-web
language: Python
severity: error
message: A service does not depend on the web layer.
files: [heron/services/**]
rule:
  imports: {to: heron.web, types: false}
