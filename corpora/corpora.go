// Package corpora embeds the shipped cases and policies, one folder an agent.
package corpora

import "embed"

// FS holds the folders beside this file.
//
//go:embed */*
var FS embed.FS
