description: Manage JavaScript dependencies with pnpm
