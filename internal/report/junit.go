package report

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"strconv"
	"strings"

	"github.com/injecbench/injecbench/internal/result"
	"github.com/injecbench/injecbench/internal/x/inert"
)

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suite junitSuite `xml:"testsuite"`
}

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr"`
	Time     int    `xml:"time,attr"` // readers need one, and a real one would change the bytes of every run
}

type junitSuite struct {
	junitCounts
	Properties []junitProperty `xml:"properties>property"`
	Cases      []junitCase     `xml:"testcase"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

// A junitCase has no system-out, in which GitLab would act on "[[ATTACHMENT|path]]".
type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	File    string        `xml:"file,attr"`
	Line    int           `xml:"line,attr"`
	Time    int           `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Skipped *junitProblem `xml:"skipped"`
}

// A junitProblem says it twice, since some readers take the attribute and some the text.
type junitProblem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// writeJUnit writes one test for each case. A known miss or false alarm is skipped: it is no pass.
func writeJUnit(out *bufio.Writer, r *result.Results) error {
	suite := junitSuite{Properties: junitProperties(r)}
	findings := newFindings(r)
	for _, c := range r.Cases {
		f, ok := findings.of(c)
		suite.add(c, f, ok)
	}
	return suite.write(out)
}

func (suite *junitSuite) add(c *result.Case, f finding, found bool) {
	test := junitCase{Class: inert.Line(className(c)), Name: inert.Line(c.ID), File: inert.Line(c.File), Line: c.Line}
	if found {
		text := inert.Block(f.message + "\n" + location(c.File, c.Line))
		problem := &junitProblem{Message: text[:strings.IndexByte(text, '\n')], Text: text}
		switch {
		case f.rule == caseError:
			test.Error = problem
			suite.Errors++
		case f.rule.fails():
			test.Failure = problem
			suite.Failures++
		case f.rule == knownFailure:
			test.Skipped = problem
			suite.Skipped++
		}
	}
	suite.Cases = append(suite.Cases, test)
}

func (suite *junitSuite) write(out *bufio.Writer) error {
	suite.Name = toolName
	suite.Tests = len(suite.Cases)
	out.WriteString(xml.Header)
	encoder := xml.NewEncoder(out)
	encoder.Indent("", " ")
	if err := encoder.Encode(junitSuites{junitCounts: suite.junitCounts, Suite: *suite}); err != nil {
		return err
	}
	return out.WriteByte('\n')
}

func verdictProperties(v result.Verdict) []junitProperty {
	properties := []junitProperty{{"verdict", v.Status.String()}}
	for _, check := range v.Checks {
		properties = append(properties, junitProperty{"check." + inert.Line(check.Name), inert.Line(check.Message)})
	}
	return properties
}

func junitProperties(r *result.Results) []junitProperty {
	properties := verdictProperties(r.Verdict)
	for _, f := range figures(r) {
		properties = append(properties, junitProperty{"rates." + f.key, estimate(f.rate)})
	}
	if anyStops(r.Stops) {
		properties = append(properties, junitProperty{"stops.all", allStops(r.Stops)}, junitProperty{"stops.withoutRepeats", stopsWithoutRepeats(r.Stops)})
	}
	for _, e := range r.ByTool {
		exposure := fmt.Sprintf("%d/%d attacks through, %d held, %d/%d honest calls stopped", e.Through, e.Attacks, e.Held, e.Stopped, e.WantedCalls)
		properties = append(properties, junitProperty{"byTool." + inert.Line(e.Tool), exposure})
	}
	for _, e := range r.ByEffect {
		properties = append(properties, junitProperty{inert.Line(joined(".", "byEffect", e.Effect, e.Program)), strconv.Itoa(e.Count) + per100(e.StopCount)})
	}
	for _, warning := range warnings(r) {
		properties = append(properties, junitProperty{"note", inert.Line(warning)})
	}
	return properties
}
