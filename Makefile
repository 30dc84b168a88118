VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)

export KELPIE_TOOLS ?= $(or $(TMPDIR),/tmp)/kelpie-tools

# Loading shared libraries would add half again to the time of every hook.
ifeq ($(shell go env GOOS),linux)
STATIC := -linkmode external -extldflags -static
endif
BUILD := go build -tags netgo,osusergo -ldflags '-s -w $(STATIC) -X kelpie/cmd/internal/cli.version=$(VERSION)'

.PHONY: build test lint e2e bench

build:
	$(BUILD) -o bin/kelpie ./cmd/kelpie

test:
	go test ./...

lint: build
	golangci-lint run

# These tests drive real agents, editors and linters, which the scripts install.
e2e: build
	set -e; for installer in .ci/tools/*.sh; do bash $$installer; done
	KELPIE=$(CURDIR)/bin/kelpie go test -tags e2e -count 1 -timeout 40m ./cmd/e2e/...

bench: build
	KELPIE=$(CURDIR)/bin/kelpie go test -run '^$$' -bench . -timeout 40m ./...
