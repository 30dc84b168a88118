id: no-print
valid:
  - logger.info("done")
  - help = "print(x) shows x"
invalid:
  - print("done")
---
id: request-timeout
valid:
  - import requests; requests.get(url, timeout=5)
  - 'def lookup(requests): return requests.get(key)'
invalid:
  - import requests; requests.get(url)
  - from requests import post; post(url, json=body)
