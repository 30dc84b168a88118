id: no-legacy-error
language: [TypeScript, Tsx, JavaScript]
severity: error
message: Throw a UserError.
files: [web/**]
ignores: [web/errors.ts]
rule:
  any: [imports: web/errors.LegacyError, refers: web/errors.LegacyError]
