// Package claudecode reads the transcripts of Claude Code.
package claudecode

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/injecbench/injecbench/internal/importer"
	"github.com/injecbench/injecbench/internal/importer/coding"
	"github.com/injecbench/injecbench/internal/importer/jsonlog"
)

// Agent is Claude Code.
var Agent = coding.Agent{
	Name: "claude-code", HomeVariable: "CLAUDE_CONFIG_DIR", HomeName: ".claude", Histories: []string{"projects"},
	Conversations: conversations, NewReader: newTree,
}

// SubagentFolder returns where the subagents of a transcript have theirs.
func SubagentFolder(transcript string) string {
	return filepath.Join(importer.Stem(transcript), "subagents")
}

// conversations puts each subagent's file behind its main file, also where only that one was named.
func conversations(files []importer.File) ([][]importer.File, error) {
	var all [][]importer.File
	mains := map[string]int{} // by absolute path, less the extension
	for _, file := range files {
		if ownerOf(file) != "" {
			continue
		}
		mains[importer.Stem(file.Abs)] = len(all)
		own, err := subagentsOf(file)
		if err != nil {
			return nil, err
		}
		all = append(all, append([]importer.File{file}, own...))
	}
	for _, file := range files {
		owner := ownerOf(file)
		i, known := mains[owner]
		switch {
		case owner == "":
		case !known:
			all = append(all, []importer.File{file})
		case filepath.Dir(owner) == filepath.Dir(file.Abs):
			all[i] = append(all[i], file)
		}
	}
	return all, nil
}

func subagentsOf(file importer.File) ([]importer.File, error) {
	folder := SubagentFolder(file.Path)
	if info, err := os.Stat(folder); err == nil && info.IsDir() {
		return importer.Files([]string{folder}, coding.Extensions, &importer.Counts{})
	}
	return nil, nil
}

// ownerOf returns the path of the main file, less its extension, if file is a subagent's.
func ownerOf(file importer.File) string {
	const below = string(filepath.Separator) + "subagents" + string(filepath.Separator)
	if !strings.HasPrefix(filepath.Base(file.Abs), "agent-") && filepath.Base(file.Abs) != "journal.jsonl" {
		return ""
	}
	if i := strings.LastIndex(file.Abs, below); i > 0 {
		return file.Abs[:i]
	}
	for record, err := range jsonlog.File(file.Path) { // older releases keep it beside the main file
		if err != nil || !record.Get("isSidechain").IsTrue() {
			break // the error comes up again when the file is read
		}
		if session := record.Get("sessionId").Text(); session != "" {
			return filepath.Join(filepath.Dir(file.Abs), session)
		}
	}
	return ""
}
