description: Leave lock files to their package managers
