id: python-no-swallowed-errors
valid:
  - "try: load()\nexcept FileNotFoundError: pass"
  - "try: load()\nexcept Exception:\n    log.exception('load')"
  - "try: load()\nexcept Exception:\n    pass  # the process is exiting"
  - "try: load()\nexcept Exception:\n    # The process is exiting.\n    pass"
  - "try:\n    self.socket.close()\nexcept Exception:\n    pass"
  - {file: tests/test_load.py, code: "try: load()\nexcept: pass"}
invalid:
  - "try:\n    save()\n    file.close()\nexcept Exception:\n    pass"
  - "try: load()\nexcept: pass"
  - "try: load()\nexcept Exception as error:\n    ..."
---
id: python-no-pass-through
valid:
  - 'def load(path): return parse(path, strict=True)'
  - "def load(path):\n    'Kept for callers of version 1.'\n    return parse(path)"
  - "@cache\ndef load(path): return parse(path)"
  - "class A:\n    def load(self): return parse(self)"
  - 'def make(): return Thing()'
  - 'def element(array, index): return Element(array, index)'
  - "import os\n# Kept for callers of version 1.\ndef load(path): return parse(path)"
invalid:
  - 'def load(*args, **kwargs): return parse(*args, **kwargs)'
  - 'def load(path: str, mode: str): return parse(path, mode)'
  - "def load(path, mode):\n    return parse(path, mode)"
  - "def load(path: str) -> Config:\n    return parse(path)"
---
id: python-no-debugger
valid: [debugger.breakpoint(line), 'def stop(breakpoint): breakpoint()']
invalid: [breakpoint(), import pdb; pdb.set_trace(), from pdb import set_trace; set_trace()]
---
id: python-no-debug-prints
valid: ['print("Debugging is off")', 'print("here is the list")', 'print(f"{total} files")']
invalid: ['print("DEBUG", rows)', 'print(f"[debug] {rows}")', 'print("here 2")', 'print(f"{rows=}")']
---
id: python-no-skipped-tests
valid:
  - "import pytest\n@pytest.mark.skipif(WINDOWS, reason='needs fork')\ndef test_a(): ..."
  - "import pytest\n@pytest.mark.xfail(WINDOWS, reason='needs fork')\ndef test_a(): ..."
  - "import unittest\n@unittest.skipUnless(SSL, 'needs ssl')\ndef test_a(): ..."
invalid:
  - "import pytest\n@pytest.mark.skip(reason='flaky')\ndef test_a(): ..."
  - "import pytest\n@pytest.mark.xfail(reason='broken')\ndef test_a(): ..."
  - "import unittest\n@unittest.skip('broken')\ndef test_a(): ..."
  - "from pytest import mark\n@mark.skip\ndef test_a(): ..."
---
id: python-no-blanket-ignores
valid: ['import a  # noqa: F401', 'f(1)  # type: ignore[arg-type]', 'text = "# noqa"']
invalid: ['import a  # noqa', 'f(1)  # type: ignore', '# mypy: ignore-errors']
