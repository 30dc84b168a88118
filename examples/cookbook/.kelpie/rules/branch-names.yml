id: branch-names
message: Call the branch agent/NAME, in small letters, digits and hyphens.
submitted: branch-name
text: {lacks: "^agent/[a-z0-9-]+$"}
