program: pyright
ecosystem: python
files: ["*.py", "*.pyi"]
settings:
  - pyrightconfig.json
  - {file: pyproject.toml, says: '(?m)^\s*\[+tool\.pyright[].]'}

args: [--outputjson]
unit: project
format: json

columns: utf16

reads: ["*.json", "*.toml", py.typed]
canary: ")("
