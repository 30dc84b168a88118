version: 1
# `make lint` applies these rules to the whole checkout, with -c. The examples have rules of their own.
ignores: ["examples/**", "**/testdata/**", "**/*_test.go", "cmd/e2e/**"]
