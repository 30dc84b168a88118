name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  archive:
    strategy:
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with: {persist-credentials: false}
      - uses: actions/setup-go@v7
        with: {go-version-file: go.mod}
      - uses: actions/setup-node@v7
        with: {node-version: 26}
      - run: make dist VERSION="$GITHUB_REF_NAME"
        shell: bash
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.os }}
          path: dist/kelpie-*

  publish:
    needs: archive
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with: {merge-multiple: true}
      - name: Publish the archives, the extensions and their checksums
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          tar -xzf kelpie-*-linux-amd64.tar.gz --strip-components 1 --wildcards '*/kelpie.vsix'
          sha256sum -- *.tar.gz *.vsix >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes ./*.tar.gz ./*.vsix SHA256SUMS
