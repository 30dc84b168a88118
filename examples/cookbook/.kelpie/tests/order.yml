id: read-guide-first
valid:
  - "read docs/api-guide.md\nedit api/a.py"
  - "cd docs && cat api-guide.md 2>/dev/null | head -n 200\nrm api/a.py"
  - "sed -n 1,200p docs/api-guide.md\nedit api/a.py"
  - cp api/a.py /tmp/a.py
invalid:
  - mv api/a.py old.py
  - cd api && sed -i s/1/2/ a.py
  - cat docs/api-guide.md && touch api/a.py
  - "wc -l docs/api-guide.md\nedit api/a.py"
  - "cat docs/api-guide.md | wc -l\nedit api/a.py"
  - "cat docs/api-guide.md > /dev/null\nedit api/a.py"
  - "edit docs/api-guide.md\nedit api/a.py"
---
id: read-package-readme
valid:
  - "read packages/cli/README.md\nedit packages/cli/src/a/src/b.ts"
  - edit packages/cli/test/src/a.ts
invalid:
  - "read packages/cli/src/README.md\nedit packages/cli/src/a.ts"
  - "read packages/cli/README.md\nmv packages/cli/src/a.ts packages/core/src/a.ts"
---
id: generate-after-schema
valid:
  - "edit db/queries/a.sql\ncd db && timeout 60 go generate -x . && go test ./...\nstop"
  - "edit db/queries/README.md\nstop"
invalid:
  - "go generate && echo 1 > db/queries/a/b.sql\nstop"
  - "rm db/queries/a.sql\ngo help generate\nstop"
---
id: check-before-push
valid:
  - "edit src/a.js\nnpm run check -- --all; git commit -am A\ngit push"
  - echo 1 > src/a.js && npm run check && git push
invalid:
  - "edit src/a.js\nnpm run check:types\ngit -C . push origin"
  - npm run check && echo 1 > src/a.js && git push
---
id: search-before-pr
valid:
  - "gh search prs socket\ngh pr create --fill"
  - "gh -R a/b pr ls | head\ngh pr create --fill"
invalid:
  - gh pr list && gh pr create --fill
  - "gh search issues socket\ngh pr new"
