#!/usr/bin/env bash
# Installs dependency-cruiser, which a benchmark of layer rules runs beside kelpie, and the code that both read.
set -euo pipefail
prefix=${KELPIE_TOOLS:-/tmp/kelpie-tools}/imports
packages=(dependency-cruiser@18.9.1 typescript@7.1.2 rxjs@7.8.2)

[ "$(cat "$prefix/.installed" 2>/dev/null)" = "${packages[*]}" ] && exit
rm -rf "$prefix"
mkdir -p "$prefix"
npm install --prefix "$prefix" --ignore-scripts --no-audit --no-fund --loglevel error "${packages[@]}"
echo "${packages[*]}" >"$prefix/.installed"
