id: lib-below-features
language: [TypeScript, Tsx]
severity: error
message: src/lib does not depend on a feature.
files: [src/lib/**]
rule:
  imports: {to: src/features/**, types: false}
