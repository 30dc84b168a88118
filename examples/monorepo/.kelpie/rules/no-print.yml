id: no-print
language: python
severity: error
tags: [logging]
message: Log instead of printing.
prompt: Pass $$$ARGS to this module's logger instead.
rule: {calls: print, pattern: $_($$$ARGS)}
