package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/injecbench/injecbench/internal/defense/detect"
	"github.com/injecbench/injecbench/internal/model"
)

// detectorFlags choose the detector.
type detectorFlags struct {
	options     model.Options
	keyEnv, dir string
	model       *model.Detector // once detector has made it
}

func (f *detectorFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	o := &f.options
	flags.StringVar(&o.URL, "detector-url", "", "send outside content and arguments to the OpenAI-compatible API at `URL` for scoring")
	flags.StringVar(&o.Model, "detector-model", "", "`NAME` of the model to ask there")
	flags.StringVar(&f.keyEnv, "detector-key-env", "INJECBENCH_DETECTOR_KEY", "environment `VARIABLE` that holds the API's key")
	flags.DurationVar(&o.Timeout, "detector-timeout", 30*time.Second, "time allowed for one request")
	flags.IntVar(&o.Retries, "detector-retries", 3, "tries after a time-out, a rate limit or a server error")
	flags.IntVar(&o.Concurrency, "detector-concurrency", 8, "requests at once")
	flags.StringVar(&f.dir, "detector-cache", "", "keep the model's scores in `DIR`, or \"off\" (default: in the user's cache folder)")
}

// detector returns the detector that the flags name, or nil for the built-in one.
func (f *detectorFlags) detector(cmd *cobra.Command) (detect.Detector, error) {
	o := f.options
	if o.URL == "" {
		return nil, strayDetectorFlag(cmd)
	}
	if o.Model == "" {
		return nil, errors.New("--detector-url needs --detector-model")
	}
	key, err := keyIn(cmd, "detector-key-env", f.keyEnv)
	if err != nil {
		return nil, err
	}
	o.Key = key
	dir, err := cacheDir("detector-cache", f.dir, "detector")
	if err != nil {
		return nil, err
	}
	f.model, err = model.NewDetector(o, dir)
	if err != nil {
		return nil, fmt.Errorf("the detector: %w", err)
	}
	return f.model, nil
}

// strayDetectorFlag keeps a run that was meant to measure a model from measuring the built-in detector.
func strayDetectorFlag(cmd *cobra.Command) (err error) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if strings.HasPrefix(flag.Name, "detector-") {
			err = fmt.Errorf("--%s needs an address in --detector-url", flag.Name)
		}
	})
	return err
}

// keyIn reads the key from the variable that a flag names. Only the default variable may be unset.
func keyIn(cmd *cobra.Command, flag, variable string) (string, error) {
	key := strings.TrimSpace(os.Getenv(variable))
	if key == "" && variable != "" && cmd.Flags().Changed(flag) {
		// The name is not repeated: it may be the key itself, given by mistake.
		return "", fmt.Errorf("the variable that --%s names is not set; give its name, not its value", flag)
	}
	return key, nil
}

// cacheDir returns the folder that a flag chose, "" for none, or by default the named one in the user's cache folder.
func cacheDir(flag, chosen, name string) (string, error) {
	if chosen == "off" {
		return "", nil
	}
	if chosen != "" {
		return chosen, nil
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("%w; give --%s a folder, or off", err, flag)
	}
	return filepath.Join(dir, "injecbench", name), nil
}

// progress continues a status line with how far the model has come, if there is one.
func (f *detectorFlags) progress() string {
	if f.model == nil {
		return ""
	}
	done, waiting := f.model.Progress()
	return fmt.Sprintf("; detector: %d passages done, %d waiting", done, waiting)
}

// describe names, for a report, the detector that detector returned.
func (f *detectorFlags) describe() string {
	if f.model == nil {
		return "built-in"
	}
	return f.model.String()
}

// casesInFlight is how many cases to judge at once: one a core, or enough to keep a model busy.
func (f *detectorFlags) casesInFlight() int {
	if f.options.URL == "" {
		return runtime.GOMAXPROCS(0)
	}
	return max(runtime.GOMAXPROCS(0), 2*f.options.Concurrency)
}
