id: todo-has-ticket
message: Name the ticket, as in TODO(HER-123).
files: [src/**]
text:
  regex: \bTODO\b
  except: TODO\(HER-\d+\)
