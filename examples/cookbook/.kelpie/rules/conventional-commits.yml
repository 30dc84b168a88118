id: conventional-commits
message: "Start the message with `TYPE: ` or `TYPE(scope): `, where TYPE is feat, fix, docs or chore."
submitted: commit-message
text:
  firstLines: 1
  lacks: '^(feat|fix|docs|chore)(\([^()]+\))?: +\S'
