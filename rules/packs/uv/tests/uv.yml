id: uv-no-pip
valid: [uv add httpx, uv pip install httpx, pip list, pip install --dry-run httpx, docker exec api pip install httpx]
invalid: [pip install httpx, python3 -m pip uninstall httpx, uv run pip install httpx]
---
id: uv-no-other-managers
valid: [uv venv, poetry --version]
invalid: [poetry add httpx, python3 -m venv .venv, pipenv install]
---
id: uv-prefer-add
valid: [uv add httpx, uv pip list, uv pip install -r requirements.txt]
invalid: [uv pip install httpx]
---
id: uv-run-tools
valid: [uv run pytest, uv run python -m pytest, uvx ruff check, .venv/bin/pytest, .venv/bin/python -m mypy .,
  source .venv/bin/activate && pytest, . .venv/bin/activate; python -m pytest, 'pwsh -c ".venv\Scripts\Activate.ps1; pytest"']
invalid: [pytest -x, (source .venv/bin/activate); pytest, python -m mypy src]
