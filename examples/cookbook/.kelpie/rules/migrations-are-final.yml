id: migrations-are-final
message: A migration may have run already.
prompt: Put the file back as it was, and add a new migration.
files: [db/migrations/**]
change: [removed, altered, moved]
