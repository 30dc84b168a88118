id: loosening-rules
severity: warning
tags: [loosening]
message: kelpie's rules are weaker.
prompt: Undo this and meet the check, or tell the user why it must stay.
loosened: rules
---
id: loosening-reach
severity: warning
tags: [loosening]
message: This file is out of a rule's reach.
prompt: Undo this and meet the check, or tell the user why it must stay.
loosened: reach
---
id: loosening-requirement
severity: warning
tags: [loosening]
message: A task rule is met in form only.
prompt: Undo this and meet the check, or tell the user why it must stay.
loosened: requirement
