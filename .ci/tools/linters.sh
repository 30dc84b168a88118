#!/bin/sh
# Installs the linters that cmd/e2e runs as script rules: Ruff and ShellCheck
# from conda-forge and TypeScript from npm. go vet comes with Go.
set -eu

prefix=${KELPIE_TOOLS:-/tmp/kelpie-tools}/linters
packages="ruff=0.16.9 shellcheck=0.11.0"
typescript=typescript@5.9.3

[ "$(cat "$prefix/.installed" 2>/dev/null)" != "$packages $typescript" ] || exit 0
installer=$(command -v micromamba || command -v mamba || command -v conda) || {
	echo "linters.sh: Ruff and ShellCheck come from conda-forge; install micromamba (or mamba or conda) and run this again" >&2
	exit 1
}
rm -rf "$prefix"
# shellcheck disable=SC2086 # one word for each package
"$installer" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge $packages
npm install --global --prefix "$prefix" --ignore-scripts --no-audit --no-fund --loglevel error "$typescript"
echo "$packages $typescript" >"$prefix/.installed"
