description: Agents' usual bad habits in TypeScript
skip: [generated, vendored]
