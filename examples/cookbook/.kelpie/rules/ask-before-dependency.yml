id: ask-before-dependency
language: Json
action: ask
message: A new dependency needs the person's approval.
files: ["**/package.json"]
change: {is: [added, altered], apartFrom: value}
rule:
  kind: pair
  inside:
    inside:
      kind: document > object > pair
      has: {field: key, regex: '^"(dependencies|devDependencies)"$'}
---
id: ask-before-dependency-by-command
action: ask
message: A new dependency needs the person's approval.
command:
  program: [npm, pnpm, yarn]
  subcommand: [install|i|add, workspace * add]
  args: "*"
  except: {flags: [-g, --global, --dry-run, --location=global]}
