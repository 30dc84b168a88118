id: no-sleep
language: python
severity: error
message: A handler must not block.
prompt: Await asyncio.sleep($SECONDS) instead.
files: ["handlers/**"] # from api/, not from the root
rule: {calls: time.sleep, pattern: $_($SECONDS)}
