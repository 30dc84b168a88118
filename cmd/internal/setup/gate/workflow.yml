# Fails on the findings that a change adds, and on none that were there before.
name: kelpie

on:
  pull_request:
  merge_group:
  push:
    branches: [@BRANCHES@]

permissions:
  contents: read

env:
  # The git URL from which the runner can fetch kelpie's source.
  KELPIE_SOURCE: @SOURCE@
  # The tag or full commit to build. With HEAD, a newer kelpie can change the verdict.
  KELPIE_REF: @REF@

jobs:
  check:
    # A push that creates the branch has no earlier commit to be compared with.
    if: ${{ !github.event.created }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false

      - name: Fetch kelpie
        id: source
        run: |
          if [ -z "$KELPIE_SOURCE" ]; then
            echo "::error file=.github/workflows/kelpie.yml::Set KELPIE_SOURCE to the git URL of kelpie's source."
            exit 1
          fi
          git init --quiet "$RUNNER_TEMP/kelpie-source"
          cd "$RUNNER_TEMP/kelpie-source"
          git fetch --quiet --depth 1 -- "$KELPIE_SOURCE" "$KELPIE_REF"
          git checkout --quiet FETCH_HEAD
          echo "commit=$(git rev-parse HEAD)" >>"$GITHUB_OUTPUT"
          echo "$RUNNER_TEMP/kelpie-bin" >>"$GITHUB_PATH"

      - uses: actions/cache@v4
        id: built
        with:
          path: ${{ runner.temp }}/kelpie-bin
          key: kelpie-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.commit }}

      - uses: actions/setup-go@v6
        with:
          go-version: "1.27"
          cache: false

      - name: Build kelpie
        if: steps.built.outputs.cache-hit != 'true'
        run: GOTOOLCHAIN=auto GOBIN="$RUNNER_TEMP/kelpie-bin" go -C "$RUNNER_TEMP/kelpie-source" install ./cmd/kelpie

      # A script rule whose program is missing fails the check, so install each one here.
@INSTALLS@
      - name: Check what changed
        env:
          BASE: ${{ github.base_ref && format('origin/{0}', github.base_ref) || github.event.merge_group.base_sha || github.event.before }}
        run: |
          kelpie pack fetch
          kelpie check --since "$BASE" --trust --format github
