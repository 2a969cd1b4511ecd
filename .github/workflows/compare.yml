name: compare

on: pull_request

permissions:
  contents: read

concurrency:
  group: compare-${{ github.ref }}
  cancel-in-progress: true

jobs:
  # Both sides of a row are measured on one runner. For a longer suite, lengthen the list.
  sample:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: go install ./cmd/boardbench
      # The checkout is the pull request merged into its base, which is the first parent.
      # A regression is for the verdict job to report, so only exit code 2 fails here.
      - name: Sample
        env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
        run: |
          mkdir "$RUNNER_TEMP/shard"
          boardbench compare HEAD^1 --shard "$SHARD/$SHARDS" --format json \
            --out "$RUNNER_TEMP/shard" > "$RUNNER_TEMP/shard/verdict.json" || [ $? = 1 ]
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: ${{ runner.temp }}/shard

  # It runs even if a shard failed, and then fails too: a skipped check would count as passed.
  verdict:
    needs: sample
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: go install ./cmd/boardbench
      - uses: actions/download-artifact@v5
        with:
          pattern: shard-*
          path: shards
      - name: Judge
        run: |
          status=0
          find shards -name verdict.json -print0 > files
          mapfile -d '' verdicts < files
          boardbench compare --merge "${verdicts[@]}" --format markdown > verdict.md || status=$?
          cat verdict.md >> "$GITHUB_STEP_SUMMARY"
          exit "$status"
      # Optional: set the repository variable BOARDBENCH_COMMENT to true. A fork's token cannot comment.
      - name: Comment
        if: >-
          !cancelled() && vars.BOARDBENCH_COMMENT == 'true' &&
          github.event.pull_request.head.repo.full_name == github.repository
        continue-on-error: true
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.number }}
        run: gh pr comment "$NUMBER" --body-file verdict.md --edit-last --create-if-none
