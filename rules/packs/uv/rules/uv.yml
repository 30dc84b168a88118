id: uv-no-pip
command: {any: [pip install|uninstall], except: [{flags: --dry-run}, {via: docker|podman|ssh|kubectl}]}
message: pip changes the environment behind the lock file's back.
prompt: Use `uv add PACKAGE` or `uv remove PACKAGE`, `uv sync` to install what is locked, or `uv run --with PACKAGE` for one run.
---
id: uv-no-other-managers
command:
  any: [poetry|pipenv|pdm add|install|remove|lock|update|init, {program: venv|virtualenv}]
  except: {flags: --dry-run}
message: This project's environment belongs to uv.
prompt: Use `uv sync` to make the environment and `uv add` to change it.
---
id: uv-prefer-add
command: {any: [uv pip install], except: {flags: [--requirements, --system, --target, --dry-run]}}
action: warn
message: '`uv pip install` records nothing, so the next `uv sync` removes the package.'
prompt: If the project needs it, use `uv add PACKAGE` or `uv add --dev PACKAGE`.
---
id: uv-run-tools
command:
  program: pytest|mypy|pyright|ruff
  except:
    - via: [uv|uvx|docker|podman|ssh|kubectl, {glob: '*venv[/\\]*'}]
    - glob: '*venv[/\\]*'
    - env: ['VIRTUAL_ENV=?*', 'PATH=*venv/*']
    - flags: --version
action: warn
message: Outside uv this may use the wrong version, or miss the project's packages.
prompt: Put `uv run` in front of the command.
