id: no-print
language: Python
severity: error
message: Log instead of printing.
prompt: Pass $$$ARGS to this module's logger instead.
rule: {calls: print, pattern: $_($$$ARGS)}
fix: logger.info($$$ARGS)
