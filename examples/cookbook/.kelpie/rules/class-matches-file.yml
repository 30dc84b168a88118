id: class-matches-file
language: TypeScript
severity: error
message: Name the class $NAME like its file.
files: [src/nodes/*.node.ts]
rule:
  any: [kind: class_declaration, kind: abstract_class_declaration]
  has: {field: name, pattern: $NAME}
  inside: {any: [kind: export_statement, kind: export_statement > ambient_declaration]}
missingFrom: {sameFile: true, path: "*/$NAME.node.ts"}
