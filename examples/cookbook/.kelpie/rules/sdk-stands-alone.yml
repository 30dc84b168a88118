id: sdk-stands-alone
language: Go
severity: error
message: The SDK builds without the server.
files: [sdk/**]
ignores: ["*_test.go"]
rule: {imports: [example.com/heron/server, example.com/heron/server/**]}
