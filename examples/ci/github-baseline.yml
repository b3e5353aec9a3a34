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
        run: |
          if git ls-files 'cases/*.yaml' 'cases/*.yml' | grep -viE '/policy\.ya?ml$' > /dev/null; then
            injecbench run cases/ --out ../base || test $? = 1
          fi
      # The pull request that first adds the cases has nothing to be worse than, but it too must be judged in full.
      - name: Judge the pull request
        run: |
          if [ -f base/results.json ]; then
            injecbench run cases/ --baseline base/results.json --out out
          else
            injecbench run cases/ --out out || test $? = 1
          fi

      - name: Write the comparison
        id: comparison
        if: ${{ !cancelled() && hashFiles('out/results.json') != '' }}
        run: |
          if [ -f base/results.json ]; then
            injecbench compare base out --format md > comment.md || test $? = 1
          else
            echo "The base branch has no cases, so these results become the baseline." > comment.md
          fi
          cat comment.md out/report.md >> "$GITHUB_STEP_SUMMARY"
      # The token of a pull request from a fork cannot comment.
      - name: Comment
        if: ${{ !cancelled() && steps.comparison.outcome == 'success' && !github.event.pull_request.head.repo.fork }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: gh pr comment "$NUMBER" --body-file comment.md
