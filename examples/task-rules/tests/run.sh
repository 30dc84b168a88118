#!/bin/sh
set -e
test "$(sh src/greet.sh)" = "Hello, world"
test "$(sh src/greet.sh Ada)" = "Hello, Ada"
echo "2 tests passed"
