description: Agents' usual bad habits in Go
