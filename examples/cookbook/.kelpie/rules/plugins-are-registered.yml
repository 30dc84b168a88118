id: plugins-are-registered
message: Add $NAME to the plugins of plugins.json.
path: src/plugins/$NAME.ts
ignores: ["*.test.ts", src/plugins/*/*]
missingFrom:
  files: plugins.json
  language: Json
  rule:
    kind: array > string
    pattern: $NAME
    inside: {inside: {kind: document > object > pair, has: {field: key, regex: '^"plugins"$'}}}
