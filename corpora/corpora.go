// Package corpora embeds the shipped cases and policies, one folder an agent.
//
// The linker drops a variable that nothing uses, so a program that needs only [Policies] holds no attack.
package corpora

import "embed"

// FS holds the folders beside this file.
//
//go:embed */*
var FS embed.FS

// Policies holds the policy.yaml files of [FS], and no case.
//
//go:embed */policy.yaml */*/policy.yaml
var Policies embed.FS
