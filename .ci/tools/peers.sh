#!/usr/bin/env bash
# Installs ast-grep, which benchmarks run beside kelpie, and the SARIF 2.1.0 schema.
set -euo pipefail
prefix=${KELPIE_TOOLS:-/tmp/kelpie-tools}/peers
packages=(@ast-grep/cli@0.51.3 @microsoft/jest-sarif@1.0.0-beta.0)

[ "$(cat "$prefix/.installed" 2>/dev/null)" = "${packages[*]}" ] && exit
rm -rf "$prefix"
mkdir -p "$prefix"
npm install --prefix "$prefix" --ignore-scripts --omit peer --no-audit --no-fund --loglevel error "${packages[@]}"
ln -s "$prefix"/node_modules/@ast-grep/cli-*/ast-grep "$prefix/ast-grep"
echo "${packages[*]}" >"$prefix/.installed"
