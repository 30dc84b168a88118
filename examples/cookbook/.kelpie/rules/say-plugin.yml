id: say-plugin
message: The manual calls it a plugin.
files: [docs/**]
ignores: [docs/history/**]
text: (?i)\badd-?ons?\b
