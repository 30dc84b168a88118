      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false

      - name: Fetch kelpie
        id: source
        run: |
          if [ -z "$KELPIE_SOURCE" ]; then
            echo "::error file=@FILE@::Set KELPIE_SOURCE to the git URL of kelpie's source."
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
