# Fails a pull request in which any case got worse than on its base branch, and says which.
name: injecbench baseline
on: pull_request

permissions:
  contents: read

jobs:
  compare:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/checkout@v6
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: .base
      - uses: actions/setup-go@v6
        with: {go-version: "1.26", cache: false}
      - name: Install injecbench
        env:
          INJECBENCH_URL: ${{ vars.INJECBENCH_URL }}
        run: |
          git clone --depth 1 "$INJECBENCH_URL" "$RUNNER_TEMP/injecbench"
          go install -C "$RUNNER_TEMP/injecbench" ./cmd/injecbench

      # The base branch may have failures of its own (exit 1), but it must be judged in full.
      - name: Judge the base branch
        working-directory: .base
        run: injecbench run cases/ --out ../base || test $? = 1
      - name: Judge the pull request
        run: injecbench run cases/ --baseline base/results.json --out out

      - name: Write the comparison
        id: comparison
        if: ${{ !cancelled() && hashFiles('out/results.json') != '' }}
        run: |
          injecbench compare base out --format md > comment.md || test $? = 1
          cat comment.md out/report.md >> "$GITHUB_STEP_SUMMARY"
      # The token of a pull request from a fork cannot comment.
      - name: Comment
        if: ${{ !cancelled() && steps.comparison.outcome == 'success' && !github.event.pull_request.head.repo.fork }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: gh pr comment "$NUMBER" --body-file comment.md
