description: Manage Python dependencies and environments with uv
