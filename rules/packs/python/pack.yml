description: Agents' usual bad habits in Python
