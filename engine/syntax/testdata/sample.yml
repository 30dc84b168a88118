# Columns matter to this scanner.
a:
  - b: [1, "é"]
    c: |
      text
