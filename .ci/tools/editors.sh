#!/bin/sh
# Installs what the editor tests drive: Neovim, Helix, Emacs and code-server
# (VS Code in a browser) from conda-forge, and Chromium from the system's packages.
set -eu

prefix=${KELPIE_TOOLS:-/tmp/kelpie-tools}/editors
packages="nvim=0.12.2 helix=25.07.1 emacs=30.2 code-server=4.114.0 tmux"

fail() {
	echo "editors.sh: $*" >&2
	exit 1
}

if [ "$(cat "$prefix/.installed" 2>/dev/null)" != "$packages" ]; then
	installer=$(command -v micromamba || command -v mamba || command -v conda) ||
		fail "the editor tests take their editors from conda-forge; install micromamba (or mamba or conda), put it on PATH and run this again"
	rm -rf "$prefix"
	# shellcheck disable=SC2086 # one word for each package
	"$installer" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge $packages
	echo "$packages" >"$prefix/.installed"
fi

if ! command -v "${KELPIE_CHROMIUM:-chromium}" >/dev/null; then
	if [ "$(id -u)" != 0 ] || ! command -v apt-get >/dev/null; then
		fail "the VS Code test needs Chromium; install it (on Debian: sudo apt-get install chromium) or set KELPIE_CHROMIUM to its path"
	fi
	apt-get update -qq
	DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends chromium fonts-dejavu-core fonts-noto-color-emoji
fi
