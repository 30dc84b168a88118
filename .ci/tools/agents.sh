#!/usr/bin/env bash
# Installs the coding agents that cmd/e2e drives, each into a folder of its own
# under $KELPIE_TOOLS/agents, since both lines of OpenCode are named opencode.
set -euo pipefail
tools=${KELPIE_TOOLS:-/tmp/kelpie-tools}/agents
mkdir -p "$tools"

# No install scripts run: the tests start each package's own program directly.
install() {
  local folder=$tools/$1 package=$2
  [ "$(cat "$folder/installed" 2>/dev/null)" = "$package" ] && return
  rm -rf "$folder"
  mkdir -p "$folder"
  npm install --prefix "$folder" --ignore-scripts --no-audit --no-fund --loglevel error "$package"
  echo "$package" >"$folder/installed"
}

install claude-code @anthropic-ai/claude-code@2.1.359
install codex @openai/codex@0.177.4
install gemini @google/gemini-cli@0.72.0
install copilot @github/copilot@1.0.102
install opencode-1 opencode-ai@1.19.6
install opencode-2 @opencode/cli@2.2.5
install pi @earendil-works/pi-coding-agent@1.12.0
install qwen @qwen-code/qwen-code@0.35.1
install droid droid@0.215.0
install cline cline@3.0.76
install grok @xai-official/grok@1.0.41

# Grok comes packed, and its launcher would unpack it into each test's home.
[ -x "$tools/grok/grok" ] || node -e '
  const [packed] = fs.globSync(process.argv[1] + "/node_modules/@xai-official/grok-linux-*/bin/grok.br");
  fs.writeFileSync(process.argv[1] + "/grok", zlib.brotliDecompressSync(fs.readFileSync(packed)), { mode: 0o755 });
' "$tools/grok"
