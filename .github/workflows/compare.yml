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
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: ./
        with:
          args: --pkg ./bench
          shard: ${{ matrix.shard }}/${{ strategy.job-total }}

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
      - uses: ./
        with:
          merge: true
          comment: ${{ vars.BOARDBENCH_COMMENT == 'true' }}
