package cli

import (
	"runtime"

	"github.com/spf13/cobra"

	"github.com/injecbench/injecbench/internal/defense/detect"
)

// detectorFlags choose the detector of layer 4.
type detectorFlags struct{}

func (f *detectorFlags) register(*cobra.Command) {}

// detector returns the detector that the flags name, or nil for the built-in one.
func (f *detectorFlags) detector(*cobra.Command) (detect.Detector, error) { return nil, nil }

// describe names the detector for a report.
func (f *detectorFlags) describe() string { return "built-in" }

// casesInFlight is how many cases to judge at once.
func (f *detectorFlags) casesInFlight() int { return runtime.GOMAXPROCS(0) }
