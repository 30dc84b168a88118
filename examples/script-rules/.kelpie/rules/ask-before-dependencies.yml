id: ask-before-dependencies
files: [requirements.txt]
message: A new dependency is the team's decision.
prompt: Take it out again, and ask the user.
run:
  # The diff is on stdin, so this fails for any added line.
  command: if grep '^+[^+]'; then exit 1; fi
  agentsOnly: true
