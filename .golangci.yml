version: "2"
run:
  allow-parallel-runners: true
linters:
  default: standard
  enable: [copyloopvar, errorlint, misspell, nilerr, revive, unconvert, unparam]
  settings:
    errcheck:
      # Messages on stderr have nowhere to report a failure. Results go through a bufio.Writer, whose Flush is checked.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln, (*bufio.Writer).WriteString, (*bufio.Writer).WriteByte]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
