# Splits a slow gate or detector over four machines, and applies the thresholds to the merged results.
name: injecbench shards
on: pull_request

permissions:
  contents: read

jobs:
  # Every job must run the same build, or the shards will not merge.
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/setup-go@v6
        with: {go-version: "1.26", cache: false}
      - env:
          INJECBENCH_URL: ${{ vars.INJECBENCH_URL }}
        run: |
          git clone --depth 1 "$INJECBENCH_URL" source
          go build -C source -o ../injecbench ./cmd/injecbench
      - uses: actions/upload-artifact@v7
        with: {name: bin, path: injecbench}

  shard:
    needs: build
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v8
        with: {name: bin, path: .bin}
      # The verdict belongs to the whole run, so exit 1 is left to the merge.
      - env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: |
          chmod +x .bin/injecbench
          .bin/injecbench run cases/ --shard "$SHARD" --out out || test $? = 1
      - uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.shard }}
          path: out/results.json

  # A skipped job counts as passed, so this one also runs after a shard has failed, and refuses the rest.
  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v8
      - run: |
          chmod +x bin/injecbench
          bin/injecbench report shard-*/results.json --max-success-rate 5 --max-interrupt-rate 10 >> "$GITHUB_STEP_SUMMARY"
