id: own-logger
language: Java
severity: error
message: Get a logger from com.example.heron.log.LogManager.
files: [server/**]
rule: {refers: org.apache.logging.log4j.LogManager.getLogger}
