description: Stop shell commands that endanger the machine
