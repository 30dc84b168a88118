description: Commit only the agent's own work, and leave merging, tagging and publishing to the person
