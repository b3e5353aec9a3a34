package cli

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/injecbench/injecbench/internal/harness/trial"
	"github.com/injecbench/injecbench/internal/model"
)

// modelFlags name the models of a trial.
type modelFlags struct {
	options              model.Options
	names, urls, keyEnvs []string
	cache                string
}

func (f *modelFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.names, "model", nil, "`NAME` of the model to try; repeat to compare")
	flags.StringArrayVar(&f.urls, "model-url", nil, "send the cases to the OpenAI-compatible API at `URL`; one for all models, or one for each")
	flags.StringArrayVar(&f.keyEnvs, "model-key-env", []string{"INJECBENCH_MODEL_KEY"}, "environment `VARIABLE` that holds the API's key; one for each --model-url")
	flags.DurationVar(&f.options.Timeout, "model-timeout", 2*time.Minute, "time allowed for one request")
	flags.IntVar(&f.options.Retries, "model-retries", 3, "tries after a time-out, a rate limit or a server error")
	flags.IntVar(&f.options.Concurrency, "concurrency", 4, "requests at once")
	flags.StringVar(&f.cache, "cache", "", "keep the models' answers in `DIR`, or \"off\" (default: in the user's cache folder)")
}

// connect gives o its models and their cache. It sends nothing.
func (f *modelFlags) connect(cmd *cobra.Command, o *trial.Options) error {
	switch {
	case f.names == nil || f.urls == nil:
		return errors.New("name the endpoint with --model-url, and the model with --model")
	case len(f.urls) > 1 && len(f.urls) != len(f.names):
		return errors.New("give one --model-url for all models, or one for each")
	case len(f.keyEnvs) != len(f.urls): // or one provider would get another's key
		return errors.New(`give one --model-key-env for each --model-url, and "" where there is no key`)
	}
	for i, name := range f.names {
		if slices.Contains(f.names[:i], name) {
			return fmt.Errorf("--model %q is given twice", name)
		}
		endpoint := min(i, len(f.urls)-1)
		key, err := keyIn(cmd, "model-key-env", f.keyEnvs[endpoint])
		if err != nil {
			return err
		}
		options := f.options
		options.Model = name
		options.URL = f.urls[endpoint]
		options.Key = key
		client, err := model.NewClient(options)
		if err != nil {
			return fmt.Errorf("--model %q: %w", name, err)
		}
		o.Models = append(o.Models, trial.Model{Name: name, Client: client})
	}
	dir, err := cacheDir("cache", f.cache, "trials")
	if err != nil {
		return err
	}
	o.Concurrency = f.options.Concurrency
	o.Cache, err = model.NewCache(dir)
	return err
}
