id: say-plugin
severity: warning
message: Call it a plugin.
files: [NOTES, "*.txt"]
text: add-?on
fix: plugin
