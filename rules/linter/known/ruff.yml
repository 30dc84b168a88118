program: ruff
ecosystem: python
files: ["*.py", "*.pyi", "*.ipynb"]
settings:
  - ruff.toml
  - .ruff.toml
  - {file: pyproject.toml, says: '(?m)^\s*\[tool\.ruff[].]'}
hints:
  - {file: .pre-commit-config.yaml, says: 'id: ruff(-check)?\s'}

args: [check, --no-fix, --no-fix-only, --force-exclude, --output-format, json]
unit: file
format: json
otherText:
  stdin: [--stdin-filename, "{file}"]
  most: 8
  quicker: true # it then starts no search for files, and writes no cache
variants:
  # Ruff holds a file to "include" only when it finds the file in a folder.
  - when:
      - {file: "*ruff.toml", says: '(?m)^include\s*='}
      - {file: pyproject.toml, says: '(?m)^\[tool\.ruff\].*\n(?:(?:[^\[\n].*)?\n)*?\s*include\s*='}
    unit: package
    folder: "{folder}"
guards:
  - {after: check, without: [--fix, --fix-only, --diff], add: [--no-fix, --no-fix-only]}

reads: ["*.toml", .gitignore, .ignore]
canary: ")("
