id: env-is-documented
valid:
  - {code: "use(process.env.A, process.env['B_2'])", with: {.env.example: "A=1\r\nB_2=\r\n"}}
  - "use(process.env[name], process.env[`A_${name}`], process.env['A' + name], 'process.env.A')"
  - process.env.A = "1"
invalid:
  - {code: use(process.env.A), with: {.env.example: "# A=1\nAA=1\nB=A=\n"}}
  - const a = process.env.A!.trim()
  - use(process.env?.A)
  - use(process.env[`A`])
---
id: plugins-are-registered
valid:
  - {file: src/plugins/a.b.ts, code: "", with: {plugins.json: '{"plugins": ["a.b"]}'}}
  - {file: src/plugins/a/b.ts, code: ""}
  - {file: src/plugins/a.test.ts, code: ""}
invalid:
  - {file: src/plugins/a.ts, code: "", with: {plugins.json: '{"plugins": ["aa"], "old": {"plugins": ["a"]}}'}}
---
id: translation-keys-exist
valid:
  - {code: "t('it\\'s', {count}); t(`caf\u00e9`)", with: {locales/en.json: '{"it''s": "", "caf\u00e9": ""}'}}
  - "i18n.t('a'); t(key, 'a'); t('a' + key); t(`a${key}`)"
invalid:
  - {code: "t('a', {count})", with: {locales/en.json: '{"b": {"a": "a"}}'}}
  - "t(\n  'a',\n)"
  - "t<string>('a')"
  - "t(/* why */ 'a')"
---
id: class-matches-file
valid:
  - {file: src/nodes/a/b/Chat.node.ts, code: "export default class Chat { f() { class Inner {} } }"}
invalid:
  - {file: src/nodes/Chat.node.ts, code: "export abstract class chat {}"}
  - {file: src/nodes/Chat/Mail.node.ts, code: "@node() export default class Chat {}"}
  - {file: src/nodes/Chat.node.ts, code: "export class Chat {}\nexport declare class Other {}"}
