program: oxlint
ecosystem: node
files: ["*.js", "*.jsx", "*.[cm]js", "*.ts", "*.tsx", "*.[cm]ts", "*.vue", "*.svelte", "*.astro"]
settings: [.oxlintrc.json, .oxlintrc.jsonc, oxlint.config.*]
hints:
  - {file: package.json, says: '"oxlint"\s*:'}

args: [--format, json]
unit: file
format: json

columns: bytes
empty: No files found to lint

reads: ["*.json", "*.jsonc", .eslintignore, .gitignore]
canary: ")("
