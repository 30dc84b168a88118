id: no-print
language: Python
severity: error
message: Log instead of printing.
prompt: Pass $$$ARGS to this module's logger, at the level that suits it.
rule: {pattern: print($$$ARGS)}
fix: log.info($$$ARGS)
