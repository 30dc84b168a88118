id: no-derived-state
language: tsx
severity: warning
judge: >
  Do not use an effect to copy a value that can be computed from props or state into more state.
  Compute it while rendering. Effects that talk to something outside React are fine.
