program: mypy
ecosystem: python
files: ["*.py", "*.pyi"]
settings:
  - mypy.ini
  - .mypy.ini
  - {file: pyproject.toml, says: '(?m)^\s*\[+tool\.mypy[].]'}
  - {file: setup.cfg, says: '(?m)^\[mypy\]'}

# Given files, mypy would check even those that its settings leave out.
args: [--no-error-summary, --no-pretty, --show-column-numbers, .]
unit: project
otherText: &shadow
  shadow: [--shadow-file, "{file}", "{text}"]
  most: 200 # the command line has an end
variants:
  - when:
      - {file: "*mypy.ini", says: &targets '(?m)^\[(?:tool\.)?mypy\].*\n(?:(?:[^\[\n].*)?\n)*?\s*(?:files|packages|modules)\s*[=:]'}
      - {file: pyproject.toml, says: *targets}
      - {file: setup.cfg, says: *targets}
    args: [--no-error-summary, --no-pretty, --show-column-numbers]
    unit: project
    otherText: *shadow

findingCodes: [1, 2] # 2 is for a syntax error too
columns: bytes
broken: '(?m)^(?:\S*\.(?:ini|toml|cfg):(?:\d+:)* error:|.*INTERNAL ERROR)'
noise: '^note: (?:See https:|Hint: |\(or run )' # said once in a run, beside whichever error comes first
blocked: '\[syntax\]'
empty: There are no \.py\[i\] files

copyEnv: ["MYPY_CACHE_DIR={cache}"]
reads: ["*.ini", "*.toml", "*.cfg", py.typed, .gitignore]
canary: 'kelpie_canary: int = ""'
