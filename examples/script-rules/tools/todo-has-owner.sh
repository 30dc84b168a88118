#!/bin/sh
# Prints file:line: text for each TODO without an owner, and fails if there is one.
awk '/TODO([^(]|$)/ { print FILENAME ":" FNR ": this TODO has no owner"; found = 1 } END { exit found }' "$@"
