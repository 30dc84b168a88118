id: ask-before-license
invalid:
  - edit LICENSE
  - edit LICENSE-MIT
  - edit .github/SECURITY.md
valid:
  - read LICENSE
  - edit src/license.py
  - edit src/notice/index.ts
