id: ask-before-license
action: ask
message: The project's terms and policies are the maintainers' to change.
tags: [preset]
tool:
  name: edit
  paths: ["./{LICENSE,LICENCE,COPYING,NOTICE}{,-*,.md,.txt}", SECURITY.md, CODE_OF_CONDUCT.md]
