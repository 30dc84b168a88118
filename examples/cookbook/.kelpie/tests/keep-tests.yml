id: keep-tests
valid:
  - {file: tests/test_a.py, before: "def test_a(): assert 1", code: "def test_a(): assert 2"}
invalid:
  - {file: tests/test_a.py, before: "def test_a(): assert 1", code: "def check_a(): assert 1"}
  - {file: tests/test_a.py, before: "def test_a(): assert 1"}
