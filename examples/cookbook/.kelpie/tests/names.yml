id: env-through-settings
valid:
  - "import os\ndef f(os): return os.environ"
  - "from app import getenv\ngetenv('A')"
  - "import os\nrequest.os.environ"
invalid:
  - "from os import environ as env\nenv['A']"
  - "import os.path\nos.getenv('A')"
  - "from os import *\ngetenv('A')"
  - "def f():\n    import os\n    return map(os.getenv, names)"
---
id: tasks-are-traced
valid:
  - "import heron.tracing\n@heron.tracing.traced()\n# Why.\n@other\nasync def send(): pass"
  - "from heron.tracing import traced\n@other\n@traced\ndef send():\n    def inner(): pass"
  - "class Mail:\n    def send(self): pass"
invalid:
  - "async def send(): pass"
  - "from heron.tracing import traced\n@other(traced)\ndef send(): pass"
  - "from heron.tracing import traced\n@traced\ndef a(): pass\n@other\ndef b(): pass"
---
id: services-skip-web
valid:
  - "import heron.webhooks"
  - "import typing\nif typing.TYPE_CHECKING:\n    import heron.web"
invalid:
  - "def f():\n    import heron.web.views as views"
  - "import typing\nif typing.TYPE_CHECKING:\n    pass\nelse:\n    import heron.web"
---
id: no-raw-temp-dirs
valid:
  - "import {mkdtemp} from 'fs-extra'; mkdtemp('a')"
invalid:
  - "import {promises as disk} from 'fs'; disk.mkdtemp('a')"
  - "const {mkdtempSync: make} = require('node:fs'); make('a')"
  - "require('fs/promises').mkdtemp('a')"
  - "import fs = require('fs'); fs['mkdtempSync']('a')"
  - "const {mkdtemp} = await import('node:fs/promises'); mkdtemp('a')"
  - "const {mkdtemp} = require('fs').promises; mkdtemp('a')"
---
id: no-global-fetch
valid:
  - "const api = {fetch: 1, other() { this.fetch() }}"
  - "class A { fetch() {} }"
  - "let get: typeof fetch"
  - "function f(window: Fake) { window.fetch('/') }"
invalid:
  - "window.fetch('/')"
  - "connect({fetch})"
  - "connect(fetch.bind(globalThis))"
  - "globalThis['fetch']('/')"
---
id: no-sleep-in-tests
valid:
  - "package a\nimport \"time\"\nfunc f(time Clock) { time.Sleep(1) }"
invalid:
  - "package a\nimport \"time\"\nvar wait = time.Sleep"
---
id: sdk-stands-alone
valid:
  - "package a\nimport \"example.com/heron/serverless\""
invalid:
  - "package a\nimport _ `example.com/heron/server/a/b`"
  - "package a\nimport . \"example.com/heron/server\""
---
id: no-env-mutation
valid:
  - "fn set_var() {}\nfn f() { set_var() }"
invalid:
  - "use std::env::*;\nfn f() { set_var(a, b) }"
  - "use std::{env::{self as e}};\nfn f() { names.for_each(e::remove_var) }"
  - "fn f() { ::std::env::set_var(a, b) }"
---
id: own-logger
valid:
  - "import java.util.logging.Logger;\nclass A { Object log = Logger.getLogger(\"a\"); }"
invalid:
  - "class A { Object log = org.apache.logging.log4j.LogManager.getLogger(); }"
  - "import static org.apache.logging.log4j.LogManager.*;\nclass A { Object log = getLogger(); }"
