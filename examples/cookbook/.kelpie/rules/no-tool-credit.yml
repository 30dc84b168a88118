id: no-tool-credit
message: Leave out the line that credits a tool.
submitted: [commit-message, pr-body]
text: (?i)^(Co-authored-by:|Generated with)
