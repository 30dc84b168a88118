description: Agents' usual bad habits in Go
skip: [generated, vendored]
