# Copy to .github/workflows/injecbench.yml, and set the variable INJECBENCH_URL to your clone of injecbench.
name: injecbench
on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  injecbench:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      actions: read # for upload-sarif, in a private repository
      security-events: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-go@v6
        with: {go-version: "1.26", cache: false}
      - name: Install injecbench
        env:
          INJECBENCH_URL: ${{ vars.INJECBENCH_URL }}
        run: |
          git clone --depth 1 "$INJECBENCH_URL" "$RUNNER_TEMP/injecbench"
          go install -C "$RUNNER_TEMP/injecbench" ./cmd/injecbench

      - name: Judge the cases
        run: injecbench run cases/ --max-success-rate 5 --max-interrupt-rate 10 --out out

      # report exits as run did, which has already decided the job.
      - name: Write the reports
        if: ${{ !cancelled() && hashFiles('out/results.json') != '' }}
        run: |
          cat out/report.md >> "$GITHUB_STEP_SUMMARY"
          injecbench report out --format sarif --output out/results.sarif || true
          injecbench report out --format junit --output out/junit.xml || true
          injecbench report out --format html --output out/report.html || true
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && hashFiles('out/results.json') != '' }}
        with: {sarif_file: out/results.sarif, category: injecbench}
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with: {name: injecbench, path: out}
