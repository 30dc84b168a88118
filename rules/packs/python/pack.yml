description: Agents' usual bad habits in Python
skip: [generated, vendored]
