VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
PREFIX ?= /usr/local
GOOS := $(shell go env GOOS)
KELPIE_BINARY ?= bin/kelpie$(shell go env GOEXE)
RELEASE := kelpie-$(VERSION)-$(GOOS)-$(shell go env GOARCH)
VSCODE_TARGET := $(GOOS:windows=win32)-$(subst amd64,x64,$(shell go env GOARCH))

export KELPIE_TOOLS ?= $(or $(TMPDIR),/tmp)/kelpie-tools

# Loading shared libraries would add half again to the time of every hook.
ifneq ($(filter linux windows,$(GOOS)),)
STATIC := -linkmode external -extldflags -static
endif

# Only the YAML grammar needs a C++ compiler, so without one it is left out.
ifeq ($(shell command -v $(firstword $(shell go env CXX)) 2>/dev/null),)
$(info No C++ compiler was found, so this kelpie will not run structural rules on YAML.)
TAGS := noyaml
endif

.PHONY: build test race lint e2e bench vsix completions dist install

build:
	go build -tags 'netgo,osusergo,$(TAGS)' -ldflags '-s -w $(STATIC) -X kelpie/cmd/internal/cli.version=$(VERSION)' -o $(KELPIE_BINARY) ./cmd/kelpie

test:
	go test -tags '$(TAGS)' ./...

# The language server's tests, its thousands of random edits among them, under the race detector.
race:
	go test -race ./lsp

lint: build editors/node_modules
	$(abspath $(KELPIE_BINARY)) test -c .kelpie
	$(abspath $(KELPIE_BINARY)) check -c .kelpie
	golangci-lint run
	npm --prefix editors run --silent lint

# These tests drive real agents, editors and linters, which the scripts install.
e2e: dist race
	set -e; for installer in .ci/tools/*.sh; do bash $$installer; done
	KELPIE=$(abspath $(KELPIE_BINARY)) go test -tags e2e -count 1 -p 1 -timeout 40m ./cmd/e2e/... ./editors/e2e

bench: build
	bash .ci/tools/peers.sh
	bash .ci/tools/linters.sh
	bash .ci/tools/imports.sh
	KELPIE=$(abspath $(KELPIE_BINARY)) go test -run '^$$' -bench . -benchtime 5x -p 1 -timeout 60m ./cmd/bench
	go test -run '^$$' -bench . -p 1 ./engine/... ./lsp/... ./rules/...

editors/node_modules: editors/package-lock.json
	npm --prefix editors ci --loglevel=error
	touch $@

vsix: editors/node_modules
	mkdir -p bin
	rm -rf editors/vscode/out
	npm --prefix editors run --silent bundle
	npm --prefix editors run --silent vsix -- --out ../../bin/kelpie.vsix

completions: build
	mkdir -p bin/completions
	$(abspath $(KELPIE_BINARY)) completion bash >bin/completions/kelpie.bash
	$(abspath $(KELPIE_BINARY)) completion zsh >bin/completions/_kelpie
	$(abspath $(KELPIE_BINARY)) completion fish >bin/completions/kelpie.fish
	$(abspath $(KELPIE_BINARY)) completion powershell >bin/completions/kelpie.ps1

# The second .vsix has the program inside, so that installing it is enough.
dist: completions vsix
	rm -rf dist
	mkdir -p dist/$(RELEASE)/editors
	cp -R $(KELPIE_BINARY) bin/completions bin/kelpie.vsix README.md docs examples dist/$(RELEASE)
	cp -R editors/emacs editors/helix editors/neovim dist/$(RELEASE)/editors
	cp bin/kelpie.vsix dist
	cp $(KELPIE_BINARY) editors/vscode/out/kelpie$(shell go env GOEXE)
	npm --prefix editors run --silent vsix -- --target $(VSCODE_TARGET) --out ../../dist/$(RELEASE).vsix
	cd dist && tar -czf $(RELEASE).tar.gz $(RELEASE) && rm -r $(RELEASE)
	cd dist && $(if $(filter darwin,$(GOOS)),shasum -a 256,sha256sum) *.tar.gz *.vsix >SHA256SUMS

# A running kelpie keeps its old file, so the new one is moved into place.
install: completions
	mkdir -p "$(DESTDIR)$(PREFIX)/bin"
	cp $(KELPIE_BINARY) "$(DESTDIR)$(PREFIX)/bin/.kelpie.new"
	mv -f "$(DESTDIR)$(PREFIX)/bin/.kelpie.new" "$(DESTDIR)$(PREFIX)/bin/$(notdir $(KELPIE_BINARY))"
	set -e; for pair in kelpie.bash:bash-completion/completions/kelpie _kelpie:zsh/site-functions/_kelpie kelpie.fish:fish/vendor_completions.d/kelpie.fish; do \
		target="$(DESTDIR)$(PREFIX)/share/$${pair#*:}"; mkdir -p "$${target%/*}"; cp "bin/completions/$${pair%%:*}" "$$target"; done
