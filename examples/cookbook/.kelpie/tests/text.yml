id: licence-header
valid:
  - "#!/bin/sh\n\n# SPDX-License-Identifier: MIT"
  - {before: old, code: older}
invalid:
  - "1\n2\n3\n# SPDX-License-Identifier: MIT"
---
id: say-plugin
valid: [add one, paddons, add-only]
invalid: [ADD-ONS, "an (addon)."]
---
id: todo-has-ticket
valid: [TODO(HER-1), TODOS, MY_TODO]
invalid: [TODO (HER-1), TODO(HER-), "TODO(HER-1) TODO"]
