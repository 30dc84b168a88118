id: no-print
invalid: [print(order)]
valid: [logger.info(order)]
