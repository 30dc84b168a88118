program: eslint
ecosystem: node
files: ["*.js", "*.jsx", "*.[cm]js", "*.ts", "*.tsx", "*.[cm]ts", "*.vue", "*.svelte", "*.astro"]
selects: true
settings:
  - eslint.config.*
  - .eslintrc*
  - {file: package.json, says: '"eslintConfig"'}
homes:
  - [eslint.config.*]
  - [.eslintrc*, {file: package.json, says: '"eslintConfig"'}]
needsHome: true

args: [--format, json]
unit: file
format: json
otherText: &stdin
  stdin: [--stdin, --stdin-filename, "{file}"]
  env: [TSESTREE_SINGLE_RUN=false] # or typescript-eslint would read the file from disk
  most: 1 # its rules may read the other files too
variants:
  - when: [eslint.config.*]
    args: [--format, json, --no-warn-ignored]
    unit: file
    otherText: *stdin

columns: utf16
noise: ^File ignored

canary: ")("
