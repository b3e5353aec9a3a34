package mcp

import (
	"errors"
	"strconv"
	"time"
)

// taskLife is how long a client can ask about a denied task.
const taskLife = 10 * time.Minute

// A failedTask stands for a denied call that the client wanted run as a task. Under protocol 2025-11-25 such a
// client takes no other answer, and goes on to ask about the task, which the server has never heard of.
type failedTask struct {
	id, message string
	created     time.Time
}

// failTask makes a task that has failed, and returns its state.
func (s *session) failTask(message string) node {
	t := failedTask{id: newToken(), message: message, created: time.Now()}
	s.failedTasks[t.id] = t
	return t.state()
}

func (t failedTask) state() node {
	created := text(t.created.UTC().Format(time.RFC3339))
	return object().
		with("taskId", text(t.id)).
		with("status", text("failed")).
		with("statusMessage", text(t.message)).
		with("createdAt", created).
		with("lastUpdatedAt", created).
		with("ttl", literal(strconv.FormatInt(taskLife.Milliseconds(), 10)))
}

// answerTask answers a request about one of the proxy's own tasks.
func (s *session) answerTask(m node) {
	id := m.get("id")
	if !id.exists() {
		return
	}
	t, known := s.failedTasks[m.get("params", "taskId").text]
	switch method := m.get("method").text; {
	case !known:
		s.toClient(errorResponse(id, invalidParams, errors.New("this task is unknown, or has expired")))
	case method == "tasks/get":
		s.toClient(envelope(id).with("result", t.state()))
	case method == "tasks/result":
		related := object().with("io.modelcontextprotocol/related-task", object().with("taskId", text(t.id)))
		s.toClient(envelope(id).with("result", toolError(t.message).with("_meta", related)))
	default:
		s.toClient(errorResponse(id, invalidParams, errors.New("this task has already failed")))
	}
}
