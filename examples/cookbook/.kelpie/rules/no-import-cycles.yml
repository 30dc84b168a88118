id: no-import-cycles
language: TypeScript
severity: error
message: This import closes the cycle $CYCLE.
files: [src/**]
rule: {imports: {cycle: true}}
