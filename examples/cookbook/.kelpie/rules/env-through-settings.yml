id: env-through-settings
language: Python
severity: error
message: Read the environment through heron.settings.
files: [heron/**]
ignores: [heron/settings.py]
rule: {refers: [os.environ, os.getenv]}
