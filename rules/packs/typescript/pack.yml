description: Agents' usual bad habits in TypeScript
