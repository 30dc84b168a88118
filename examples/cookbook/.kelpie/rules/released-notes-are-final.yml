id: released-notes-are-final
message: The notes of a release stay as they were published.
files: [CHANGELOG.md]
change: [removed, altered, moved]
text: {from: '^## \d'}
