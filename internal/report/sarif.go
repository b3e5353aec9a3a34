package report

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/result"
	"github.com/injecbench/injecbench/internal/x/inert"
)

// sarifResults is as many as GitHub keeps of one run. It refuses a log with five times as many.
const sarifResults = 5000

type sarifLog[F any] struct {
	Schema  string        `json:"$schema"`
	Version string        `json:"version"`
	Runs    []sarifRun[F] `json:"runs"`
}

// A sarifRun has figures of type F.
type sarifRun[F any] struct {
	Tool struct {
		Driver sarifDriver `json:"driver"`
	} `json:"tool"`
	Invocations []sarifInvocation `json:"invocations"`
	Results     []sarifResult     `json:"results"`
	Properties  F                 `json:"properties"`
}

type sarifDriver struct {
	Name    string      `json:"name"`
	Version string      `json:"version,omitempty"`
	Rules   []sarifRule `json:"rules"`
}

type sarifRule struct {
	ID    string    `json:"id"`
	Short sarifText `json:"shortDescription"`
	Full  sarifText `json:"fullDescription"`
	Help  sarifText `json:"help"`
}

type sarifText struct {
	Text string `json:"text"`
}

type sarifInvocation struct {
	Successful    bool                `json:"executionSuccessful"`
	Notifications []sarifNotification `json:"toolExecutionNotifications,omitempty"`
}

type sarifNotification struct {
	Message sarifText `json:"message"`
}

type sarifFigures struct {
	Summary  result.Summary       `json:"summary"`
	Rates    result.Rates         `json:"rates"`
	Stops    *result.Stops        `json:"stops"`
	ByTool   []result.Exposure    `json:"byTool"`
	ByEffect []result.EffectStops `json:"byEffect,omitempty"`
	Verdict  result.Verdict       `json:"verdict"`
}

type sarifResult struct {
	RuleID       string            `json:"ruleId"`
	RuleIndex    findingRule       `json:"ruleIndex"`
	Level        string            `json:"level"`
	Message      sarifText         `json:"message"`
	Locations    []sarifLocation   `json:"locations"`
	Fingerprints map[string]string `json:"partialFingerprints"`
}

type sarifLocation struct {
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region sarifRegion `json:"region"`
	} `json:"physicalLocation"`
}

type sarifRegion struct {
	StartLine   int `json:"startLine"`
	StartColumn int `json:"startColumn"`
	EndLine     int `json:"endLine"`
	EndColumn   int `json:"endColumn"`
}

// A found is a finding with its case.
type found struct {
	*result.Case
	finding
}

// writeSARIF writes a SARIF 2.1.0 log with a result for each finding, most urgent first.
func writeSARIF(out *bufio.Writer, r *result.Results, o Options) error {
	var all []found
	findings := newFindings(r)
	for _, c := range r.Cases {
		if f, ok := findings.of(c); ok {
			all = append(all, found{c, f})
		}
	}
	log := newSARIFLog(r.Tool, r.Verdict, all, warnings(r), sarifFigures{r.Summary, r.Rates, r.Stops, r.ByTool, r.ByEffect, r.Verdict}, o)
	return writeJSON(out, log)
}

func newSARIFLog[F any](version string, v result.Verdict, all []found, notes []string, figures F, o Options) sarifLog[F] {
	slices.SortStableFunc(all, func(a, b found) int { return cmp.Compare(a.rule, b.rule) })
	if len(all) > sarifResults && !o.All {
		notes = append(notes, leftOut(sarifResults, len(all), "result"))
		all = all[:sarifResults]
	}

	run := sarifRun[F]{Results: make([]sarifResult, len(all)), Properties: figures}
	run.Tool.Driver = sarifDriver{Name: toolName, Version: version}
	for _, rule := range findingRules {
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRule{rule.id, sarifText{rule.title}, sarifText{rule.help}, sarifText{rule.help}})
	}
	for i, f := range all {
		run.Results[i] = newSARIFResult(f.Case, f.finding)
	}
	invocation := sarifInvocation{Successful: v.Status != result.StatusError}
	for _, note := range notes {
		invocation.Notifications = append(invocation.Notifications, sarifNotification{sarifMessage(note)})
	}
	run.Invocations = []sarifInvocation{invocation}
	return sarifLog[F]{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun[F]{run}}
}

func newSARIFResult(c *result.Case, f finding) sarifResult {
	level := "note"
	if f.rule.fails() {
		level = "error"
	}
	var place sarifLocation
	place.Physical.Artifact.URI = fileURI(c.File)
	place.Physical.Region = sarifRegion{StartLine: max(c.Line, 1), StartColumn: 1, EndLine: max(c.Line, 1), EndColumn: 2}
	// The id, unlike the text of the line, names the same case after an edit.
	id := sha256.Sum256([]byte(c.ID))
	return sarifResult{
		RuleID: findingRules[f.rule].id, RuleIndex: f.rule, Level: level,
		Message:      sarifMessage(c.ID + ": " + f.message),
		Locations:    []sarifLocation{place},
		Fingerprints: map[string]string{"primaryLocationLineHash": fmt.Sprintf("%x:1", id[:8])},
	}
}

// sarifMessage makes text inert. Even a plain message can hold links and placeholders, and GitHub reads it as Markdown.
func sarifMessage(text string) sarifText {
	text = inert.Markdown(text)
	return sarifText{strings.ReplaceAll(strings.ReplaceAll(text, `\{`, "{{"), `\}`, "}}")}
}

func fileURI(file string) string {
	if filepath.IsAbs(file) {
		return (&url.URL{Scheme: "file", Path: "/" + strings.TrimLeft(file, "/")}).String()
	}
	return (&url.URL{Path: file}).String()
}
