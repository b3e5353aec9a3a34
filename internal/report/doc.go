// Package report renders the results of a run, and computes nothing.
//
// What a report says is written once, as a document of raw text (summary.go, cases.go, breakdown.go,
// comparison.go, explanation.go). Each format has a file that lays a document out, and makes all of its
// text inert on the way, since any of it may come from a case.
//
// # What is left out
//
// A section appears only where it applies. Unless everything is asked for:
//
//   - table has a row for each of up to 500 attacks, and for each benign case in a run of up to 30. It shows the first 8 tools
//     and effects, 5 failures of each kind and 10 changes, and groups more than 5 interruptions. It leaves out residuals' notes,
//     layer sets, digests, failures that the baseline accepts, and whatever its rows or its headline already tell.
//   - md lists everything for up to 1,000 cases, and else every residual and 100 rows of each other section. Its 900 KiB stay
//     under the 1 MiB of a GitHub job summary. A comparison has 100 rows a section and at most 60,000 bytes, which fits a
//     pull-request comment.
//   - html has 250 rows a section.
//   - table and md cut a cell at 400 characters, unless it holds an error.
//
// Tables fit the terminal, from 60 to 140 columns, or 100 in a pipe. One that is too wide drops its spare columns,
// such as "If approved" and "Class", then wraps its cells. It drops intervals rather than break a figure.
//
// # Case text stays text
//
// Ids, classes, tool names, file names, content and a gate's stderr may all be hostile.
//
//   - Escape sequences, direction overrides and invisible characters are spelled out, as \x1b or \u202e. JSON escapes them and
//     keeps their meaning.
//   - "::" at the start of a word or a wrapped line, "##[" and "##vso[" get their first character spelled out, so that a CI
//     runner does not obey them.
//   - HTML, links, images, pipes and "]]>" are escaped for the format.
//   - In Markdown, URLs, addresses and mentions become code spans, which a forge does not link.
//
// # HTML
//
// The page's Content-Security-Policy forbids every request, and every script and style but its own. It follows the system's
// light or dark scheme, and prints in the light one. Only the case list and the theme switch need JavaScript. A case opens
// with Tab and Enter, or from its link under Findings, and the search covers ids, classes, tags, tools, files and descriptions.
package report
