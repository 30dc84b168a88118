program: biome
ecosystem: node
files:
  ["*.js", "*.jsx", "*.[cm]js", "*.ts", "*.tsx", "*.[cm]ts", "*.vue", "*.svelte", "*.astro", "*.json", "*.jsonc", "*.css",
   "*.graphql", "*.gql"]
selects: true
settings: [biome.json, biome.jsonc, .biome.json, .biome.jsonc]
outermost: true # nested settings build on the root's

args: [lint, --reporter=json, --max-diagnostics=none, --no-errors-on-unmatched, --files-ignore-unknown=true]
unit: file
format: json

reads: ["*.grit", "*.yaml", .editorconfig, .gitignore, .ignore]
canary: ")("
