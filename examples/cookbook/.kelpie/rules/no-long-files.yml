id: no-long-files
message: Split this file.
files: [src/**]
ignores: ["*.snap"]
text: {maxLines: 200}
