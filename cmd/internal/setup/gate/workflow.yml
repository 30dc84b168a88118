# Fails on the findings that a change adds, and on none that were there before.
name: kelpie

on:
  pull_request:
  merge_group:
  push:
    branches: [@BRANCHES@]

permissions:
  contents: read

@ENV@
jobs:
  check:
    # A push that creates the branch has no earlier commit to be compared with.
    if: ${{ !github.event.created }}
    runs-on: ubuntu-latest
    steps:
@SETUP@
      - name: Check what changed
        env:
          BASE: ${{ github.base_ref && format('origin/{0}', github.base_ref) || github.event.merge_group.base_sha || github.event.before }}
        run: |
          kelpie pack fetch
          kelpie check --since "$BASE" --trust --format github
