package cli

import "runtime/debug"

// release is set by the linker: -X github.com/injecbench/injecbench/internal/cli.release=v1.2.3.
var release string

// version returns the release, or else what Go recorded about the checkout that it built.
func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
