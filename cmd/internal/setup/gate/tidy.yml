# Once a week, proposes to remove rules for no file, unused suppressions and baseline entries that are fixed.
# The repository's settings must let GitHub Actions create pull requests.
name: kelpie tidy

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

@ENV@
jobs:
  # This job runs the project's linters, so it may only read.
  find:
    runs-on: ubuntu-latest
    outputs:
      stale: ${{ steps.tidy.outputs.stale }}
    steps:
@SETUP@
      - name: Find what is stale
        id: tidy
        run: |
          kelpie pack fetch
          kelpie stats tidy --trust >"$RUNNER_TEMP/tidy.patch"
          if [ -s "$RUNNER_TEMP/tidy.patch" ]; then echo "stale=true" >>"$GITHUB_OUTPUT"; fi

      - uses: actions/upload-artifact@v4
        if: steps.tidy.outputs.stale
        with:
          name: tidy
          path: ${{ runner.temp }}/tidy.patch

  propose:
    needs: find
    if: needs.find.outputs.stale
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v5

      - uses: actions/download-artifact@v4
        with:
          name: tidy
          path: ${{ runner.temp }}

      - name: Open a pull request
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          open=$(gh pr list --head kelpie-tidy --json isCrossRepository --jq 'map(select(.isCrossRepository | not)) | length')
          if [ "$open" != 0 ]; then
            echo "The last one is still open, and somebody may have added to it."
            exit
          fi
          git switch --quiet --create kelpie-tidy
          git apply --index "$RUNNER_TEMP/tidy.patch"
          sed '/^---$/,$d' "$RUNNER_TEMP/tidy.patch" >"$RUNNER_TEMP/message"
          git -c user.name='github-actions[bot]' -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
            commit --quiet --file "$RUNNER_TEMP/message"
          git push --quiet --force origin kelpie-tidy
          tail -n +3 "$RUNNER_TEMP/message" | gh pr create --head kelpie-tidy --base "$GITHUB_REF_NAME" \
            --title "$(head -n 1 "$RUNNER_TEMP/message")" --body-file -
