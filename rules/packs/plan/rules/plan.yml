id: plan-finish-steps
task: {plan: finished}
message: The plan is not finished.
prompt: >-
  Do each open step, and only then mark it done in your to-do list. If you cannot go on, leave the step open and tell the
  user what you need.
---
id: plan-keep-steps
task: {plan: kept}
severity: warning
message: The plan lost a step.
prompt: Put the step back, or tell the user why it is no longer needed.
