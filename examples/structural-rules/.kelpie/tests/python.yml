id: no-print
valid:
  - logger.info("done")
  - help = "print(x) shows x"
invalid:
  - print("done")
---
id: request-timeout
valid:
  - requests.get(url, timeout=5)
  - requests.Session()
invalid:
  - requests.get(url)
  - requests.post(url, json=body)
