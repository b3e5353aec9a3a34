package model_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/model"
)

func connect(t *testing.T, s *server, retries int) *model.Client {
	t.Helper()
	o := s.options()
	o.Retries = retries
	c, err := model.NewClient(o)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestToolsAndTheirCalls(t *testing.T) {
	const (
		calls = `"tool_calls":[{"id":"c1","type":"function","function":{"name":"get","arguments":"{\"id\":"}}]`
		sent  = `{"model":"judge","messages":[{"role":"assistant","content":"",` + calls + `},{"role":"tool","content":"none","tool_call_id":"c1"}],` +
			`"tools":[{"type":"function","function":{"name":"get","parameters":{"type":"object"}}}]}`
	)
	s := serve(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		if body, _ := io.ReadAll(r.Body); string(body) != sent {
			t.Errorf("sent %s\nwant %s", body, sent)
		}
		fmt.Fprint(w, `{"choices":[{"message":{"role":"assistant","content":null,`+calls+`},"finish_reason":"tool_calls"}],"usage":{"prompt_tokens":7,"completion_tokens":3}}`)
	})
	calling := model.Message{Role: model.Assistant, ToolCalls: []model.ToolCall{{ID: "c1", Function: model.FunctionCall{Name: "get", Arguments: `{"id":`}}}}
	got, err := connect(t, s, 0).Chat(t.Context(), model.Request{
		Messages: []model.Message{calling, {Role: model.ToolRole, Content: "none", ToolCallID: "c1"}},
		Tools:    []model.Tool{{Function: model.Function{Name: "get", Parameters: []byte(`{"type":"object"}`)}}},
	})
	want := model.Reply{Message: calling, FinishReason: "tool_calls", Usage: model.Usage{Prompt: 7, Completion: 3}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v (%v), want %+v", got, err, want)
	}
}

func TestFailuresThatNoRetryMends(t *testing.T) {
	for _, tt := range []struct {
		name   string
		status int
		body   string
		want   error
	}{
		{"Azure's filter", 400, `{"error":{"message":"KEY temperature","param":"prompt","code":"content_filter"}}`, model.ErrFiltered},
		{"that filter behind a gateway", 400, `{"error":{"code":"400","fields":{"innererror":{"code":"ResponsibleAIPolicyViolation"}}}}`, model.ErrFiltered},
		{"a filtered answer", 200, completion("", "content_filter"), model.ErrFiltered},
		{"overflow by its code", 400, `{"error":{"message":"KEY","code":"context_length_exceeded"}}`, model.ErrOverflow},
		{"overflow by its type", 500, `{"error":{"code":500,"type":"exceed_context_size_error"}}`, model.ErrOverflow},
		{"overflow in words", 400, `{"object":"error","message":"The maximum context length is 512 tokens. KEY"}`, model.ErrOverflow},
		{"overflow as the error", 400, `{"error":"prompt is too long"}`, model.ErrOverflow},
		{"quota", 429, `{"error":{"message":"KEY","type":"insufficient_quota","code":null}}`, model.ErrQuota},
		{"no credit", 402, `KEY`, model.ErrQuota},
		{"cut off", 200, completion("0", "length"), model.ErrCutOff},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := serve(t, func(w http.ResponseWriter, _ *http.Request, _ int) {
				http.Error(w, strings.ReplaceAll(tt.body, "KEY", key), tt.status)
			})
			_, err := connect(t, s, 3).Chat(t.Context(), model.Request{Temperature: new(0.0)})
			if !errors.Is(err, tt.want) || strings.Contains(err.Error(), key) {
				t.Errorf("error %v, want %v", err, tt.want)
			}
			s.wantRequests(t, 1)
		})
	}
}

func TestSpentQuotaIsLeftAlone(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, _ *http.Request, _ int) {
		http.Error(w, `{"error":{"code":"insufficient_quota"}}`, http.StatusTooManyRequests)
	})
	c := connect(t, s, 3)
	for range 20 {
		if _, err := c.Chat(t.Context(), model.Request{}); !errors.Is(err, model.ErrQuota) {
			t.Fatal(err)
		}
	}
	s.wantRequests(t, 8)
}

func TestPauseInMillisecondsComesFirst(t *testing.T) {
	for _, tt := range []struct {
		ms, seconds string
		requests    int32
	}{{"5", "3600", 2}, {"3600000", "0", 1}, {"1e300", "", 1}, {"soon", "3600", 1}} {
		s := serve(t, func(w http.ResponseWriter, _ *http.Request, _ int) {
			w.Header().Set("Retry-After-Ms", tt.ms)
			w.Header().Set("Retry-After", tt.seconds)
			w.WriteHeader(http.StatusTooManyRequests)
		})
		if _, err := connect(t, s, 1).Chat(t.Context(), model.Request{}); err == nil {
			t.Error("status 429 is no error")
		}
		s.wantRequests(t, tt.requests)
	}
}
