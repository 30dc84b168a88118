#!/usr/bin/env bash
# Installs the linters that kelpie knows, for cmd/e2e and the benchmarks. go vet
# comes with Go, and Clippy with Rust.
set -euo pipefail
tools=${KELPIE_TOOLS:-/tmp/kelpie-tools}
prefix=$tools/linters
conda=(ruff=0.16.9 mypy=2.3.0 shellcheck=0.11.0)
npm=(eslint@10.18.0 typescript@7.1.2 @biomejs/biome@2.6.13 oxlint@1.101.0 pyright@1.1.414)
golangci=v2.16.0

if ! "$tools/bin/golangci-lint" version 2>/dev/null | grep -q "version ${golangci#v} "; then
  GOBIN=$tools/bin go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$golangci"
fi
cargo clippy --version >/dev/null 2>&1 || conda+=(rust)

[ "$(cat "$prefix/.installed" 2>/dev/null)" = "${conda[*]} ${npm[*]}" ] && exit
if ! installer=$(command -v micromamba || command -v mamba || command -v conda); then
  echo "linters.sh: some of these tools come from conda-forge; put micromamba, mamba or conda on PATH" >&2
  exit 1
fi
rm -rf "$prefix"
"$installer" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "${conda[@]}"
npm install --global --prefix "$prefix" --ignore-scripts --no-audit --no-fund --loglevel error "${npm[@]}"
echo "${conda[*]} ${npm[*]}" >"$prefix/.installed"
