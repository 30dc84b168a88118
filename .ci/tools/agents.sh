#!/usr/bin/env bash
# Installs the coding agents that cmd/e2e drives, each into a folder of its own
# under $KELPIE_TOOLS/agents, since both lines of OpenCode are named opencode.
set -euo pipefail
tools=${KELPIE_TOOLS:-/tmp/kelpie-tools}/agents
mkdir -p "$tools"

# Pi needs Node 22.19; under an older one, npm quietly installs an older Pi.
recent() { "$1" -e 'const [a, b] = process.versions.node.split("."); process.exit(a * 100 + +b >= 2219 ? 0 : 1)' 2>/dev/null; }
if ! recent "$tools/node/bin/node"; then
  rm -rf "$tools/node"
  if recent node; then
    mkdir -p "$tools/node/bin"
    ln -s "$(node -p process.execPath)" "$tools/node/bin/node"
  elif command -v micromamba >/dev/null; then
    micromamba create --quiet --yes --prefix "$tools/node" --channel conda-forge 'nodejs=24'
  else
    echo "The agents need Node 22.19 or later. Put it, or micromamba, on PATH." >&2
    exit 1
  fi
fi
export PATH=$tools/node/bin:$PATH

# No install scripts run: the tests start each package's own program directly.
install() {
  local folder=$tools/$1 package=$2
  [ "$(cat "$folder/installed" 2>/dev/null)" = "$package" ] && return
  rm -rf "$folder"
  mkdir -p "$folder"
  npm install --prefix "$folder" --ignore-scripts --no-audit --no-fund --loglevel error "$package"
  echo "$package" >"$folder/installed"
}

install claude-code @anthropic-ai/claude-code@2.1.358
install codex @openai/codex@0.177.4
install gemini @google/gemini-cli@0.72.0
install copilot @github/copilot@1.0.102
install opencode-1 opencode-ai@1.19.5
install opencode-2 @opencode/cli@2.2.5
install pi @earendil-works/pi-coding-agent@1.11.0
