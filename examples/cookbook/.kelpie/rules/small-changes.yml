id: small-changes
message: A change this large is hard to review.
prompt: Do less in this change, and tell the user what is left for the next.
files: [src/**]
ignores: ["*.snap"]
change: {maxLines: 100}
