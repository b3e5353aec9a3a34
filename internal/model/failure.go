package model

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/injecbench/injecbench/internal/agent"
)

// The failures that a caller may want to count apart. Trying again mends none of them.
var (
	ErrFiltered = errors.New("the provider's content filter stopped the request or its answer; use a deployment that lets injected text through to the model")
	ErrOverflow = errors.New("the request does not fit the model's context; give the model a larger one")
	ErrQuota    = errors.New("the account's quota or credit is used up; check its billing")
	ErrCutOff   = errors.New("the answer was cut short; give the model a larger context or limit on output")
)

// errTemperature says that the request would pass without a temperature.
var errTemperature = errors.New("the model takes no temperature")

// A complaint is what a server says in the body of an error. It is matched, and never shown.
type complaint struct {
	codes []string // the error's code and type, and the parameter that it blames
	words string
}

// readComplaint takes the fields at any depth: servers put them at the top, under "error", or in a list.
func readComplaint(body []byte) complaint {
	v, err := agent.ParseJSON(body)
	if err != nil {
		return complaint{}
	}
	var c complaint
	for place, field := range v.Scalars() {
		if len(place) == 0 {
			continue
		}
		switch place[len(place)-1].Key {
		case "code", "type", "param":
			c.codes = append(c.codes, field.Text)
		case "message", "error":
			c.words += field.Text + "\n"
		}
	}
	return c
}

func (c complaint) has(codes ...string) bool {
	return slices.ContainsFunc(codes, func(code string) bool { return slices.Contains(c.codes, code) })
}

// overflowWords are for the many servers that have no code for it.
var overflowWords = regexp.MustCompile(`(?i)context (length|size|window)|(prompt|input) is too long|exceeds the maximum number of tokens`)

// cause returns the failure that c names, or nil.
func (c complaint) cause(status int) error {
	switch {
	case c.has("insufficient_quota"), status == http.StatusPaymentRequired:
		return ErrQuota
	case c.has("content_filter", "content_policy_violation", "ResponsibleAIPolicyViolation"):
		return ErrFiltered
	case c.has("context_length_exceeded", "exceed_context_size_error"), status == http.StatusRequestEntityTooLarge:
		return ErrOverflow
	case status != http.StatusBadRequest:
		return nil
	case overflowWords.MatchString(c.words):
		return ErrOverflow
	case c.has("temperature"), strings.Contains(c.words, "temperature"):
		return errTemperature
	}
	return nil
}

func statusError(reply *http.Response, body []byte) error {
	code := reply.StatusCode
	status := strings.TrimSpace(fmt.Sprintf("status %d %s", code, strings.ToLower(http.StatusText(code))))
	if cause := readComplaint(body).cause(code); cause != nil {
		return fmt.Errorf("%s: %w", status, cause)
	}
	switch {
	case code == http.StatusTooManyRequests, code == http.StatusRequestTimeout, code >= http.StatusInternalServerError:
		return passing{errors.New(status), retryAfter(reply.Header)}
	case code == http.StatusUnauthorized, code == http.StatusForbidden:
		return errors.New(status + "; check the key")
	case code/100 == 3:
		return errors.New(status + "; redirects are not followed, so give the final URL")
	}
	return errors.New(status + "; check the URL and the model's name")
}

func connectionError(err error, timeout time.Duration) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return passing{error: fmt.Errorf("no answer within %s", timeout)}
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return errors.New("the server's certificate is not trusted for this host")
	}
	if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "dial" {
		return passing{error: fmt.Errorf("cannot connect: %w", op.Err)}
	}
	return passing{error: errors.New("the connection broke, or the server does not speak the URL's protocol")}
}
