id: pr-has-release-note
message: Give the body a section headed `## Release note`.
submitted: pr-body
text: {lacks: "^## Release note$"}
