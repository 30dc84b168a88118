id: no-pip-install
valid:
  - uv pip install httpx
  - pip list | grep install
invalid:
  - pip install httpx
  - sudo .venv/bin/python3.12 -m pip -q install httpx
---
id: no-force-push
valid:
  - git push --force-with-lease origin topic
  - echo "never git push --force"
invalid:
  - git -C ../api push -uf origin topic
  - git push origin +topic
---
id: no-hard-reset
valid:
  - git reset --soft HEAD~1
invalid:
  - bash -c 'git fetch && git reset --hard origin/main'
---
id: no-verify
valid:
  - git commit -m "Drop --no-verify from the docs"; git log -n 1
invalid:
  - git commit -anm "Checkpoint"
---
id: ask-before-push
valid:
  - git stash push
invalid:
  - make test && git push
