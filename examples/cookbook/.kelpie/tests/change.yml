id: migrations-are-final
valid: [SELECT 1;]
invalid:
  - {before: SELECT 1;, code: SELECT  1;}
  - {before: SELECT 1;}
---
id: keep-tests
valid:
  - {before: "def test_a(): assert 1", code: "@slow\nasync def test_a(): assert 2"}
  - {before: "def test_a(): assert 1", code: "class TestA:\n    def test_a(self): assert 1"}
  - {before: "def test_a(): f()\ndef test_b(): g()", code: "def test_b(): f()\ndef test_a(): g()"}
invalid:
  - {before: "def test_a(): assert 1", code: "def test_b(): assert 1"}
  - {before: "def test_a(): assert 1", code: "# def test_a(): assert 1"}
  - {before: "def test_a(): assert 1", code: "", with: {tests/test_b.py: "def test_a(): assert 1"}}
  - {before: "def test_a(): assert 1"}
---
id: stable-signatures
valid:
  - {before: "func Dial(a int) {}", code: "// Dial dials.\nfunc Dial(\n\ta int, // the port\n) { b() }"}
  - {before: "func (c C) Close() {}", code: ""}
invalid:
  - {before: "func Dial(a int) {}", code: "func Dial(b int) {}"}
  - {before: "func Dial(a int) {}", code: "func Dial(a int) error {}"}
  - {before: "func Dial(a int) {}", code: "func dial(a int) {}"}
  - {before: "func Dial(a int) {}", code: "func (c C) Dial(a int) {}"}
  - {before: "func Dial(a []int) {}", code: "func Dial(a ...int) {}"}
---
id: released-notes-are-final
valid:
  - {before: "- Soon.\n## 1.0\n- A.", code: "## 1.1\n- Now.\n\n## 1.0\n- B.\n- A."}
  - {before: "## Next\n- A.", code: "## 1.0\n- B."}
invalid:
  - {before: "## 1.0\n- A.", code: "## 1.0.1\n- A."}
  - {before: "## 1.0\n- A.\n- B.", code: "## 1.0\n- B.\n- A."}
  - {before: "## 1.0\n- A.\n- B.", code: "- A.\n## 1.0\n- B."}
  - {before: "## 1.0\n\n- A.", code: "## 1.0\n- A."}
  - {before: "## 1.0\n- A.\n- B.", code: "## 1.0\n- A.\n  - B."}
  - {before: "## 1.0\n- A."}
---
id: ask-before-dependency
valid:
  - {before: '{"dependencies": {"a": "1", "b": "1"}}', code: '{"dependencies": {"b": "2"}}'}
  - {before: '{"dependencies": {"a": "1", "b": "1"}}', code: '{"dependencies": {"b": "1", "a": "3"}}'}
  - {before: "{}", code: '{"peerDependencies": {"a": "1"}, "config": {"dependencies": {"a": "1"}}}'}
invalid:
  - {before: '{"dependencies": {"a": "1"}}', code: '{"dependencies": {"b": "1"}}'}
  - {before: '{"dependencies": {"@x/a": "1"}}', code: '{"dependencies": {"@x/b": "1"}}'}
  - {before: '{"peerDependencies": {"a": "1"}}', code: '{"devDependencies": {"a": "1"}}'}
  - '{"devDependencies": {"a": "1"}}'
---
id: ask-before-dependency-by-command
valid:
  - npm ci
  - yarn
  - npm install --omit dev
  - npm install --prefix web
  - npm i -w web
  - pnpm install --filter web --frozen-lockfile
  - yarn install --cwd web
  - npm install -g lens
  - yarn global add lens
  - npm uninstall lens
  - npm run add lens
invalid:
  - npm i --save-dev lens
  - cd web && npm add @scope/lens@2
  - npm --prefix web install lens
  - pnpm --filter web add lens
  - pnpm add -w lens
  - pnpm install lens
  - yarn add --dev lens
  - yarn workspace web add lens
