description: Hold an agent to the steps in its own to-do list
