#!/usr/bin/env bash
# Installs what tries the files that `kelpie init` writes: pre-commit and actionlint.
set -euo pipefail
prefix=${KELPIE_TOOLS:-/tmp/kelpie-tools}/setup
packages=(pre-commit=4.7.0 actionlint=1.7.12)

[ "$(cat "$prefix/.installed" 2>/dev/null)" = "${packages[*]}" ] && exit
if ! installer=$(command -v micromamba || command -v mamba || command -v conda); then
  echo "setup.sh: these tools come from conda-forge; put micromamba, mamba or conda on PATH" >&2
  exit 1
fi
rm -rf "$prefix"
"$installer" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "${packages[@]}"
echo "${packages[*]}" >"$prefix/.installed"
