id: licence-header
message: "Start a new file with `SPDX-License-Identifier: MIT`."
files: [src/**]
ignores: ["*.json"]
change: added
text:
  firstLines: 3
  lacks: "SPDX-License-Identifier: MIT"
