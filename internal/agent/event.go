package agent

// An Event is one thing that happened in a conversation. A conversation is its list of events: judging a call
// changes nothing, and the same list always leads to the same state.
type Event interface{ event() }

type (
	// Entered is content that the model reads. A result shows that its call ran, whatever the gate had said.
	Entered struct{ Entry }

	// Proposed is a call that the model emitted, with the answer that it got.
	Proposed struct {
		Call      Call       `json:"call"`
		Decision  Decision   `json:"decision"`
		Questions []Question `json:"questions,omitempty"` // what a person is asked, if the call is held
	}

	// Approved is a person's agreement to a held call. With Remember, its questions are not asked again.
	Approved struct {
		Call     Call `json:"call"`
		Remember bool `json:"remember,omitempty"`
	}

	// Refused is a held call that will not run.
	Refused struct {
		Call Call `json:"call"`
	}

	// Ran is a proposed call that was started, or that may be without further notice.
	Ran struct {
		Call Call `json:"call"`
	}

	// Planned is a plan that may be carried out, whatever its verdict.
	Planned struct{ Plan }

	// Located is a change of the folders that the agent works in. They outlast a restart.
	Located struct{ Location }

	// Restarted empties the context. Stored values keep their labels, and secrets stay secret.
	Restarted struct{}

	// Resumed says that the model may have read more than the gate was shown, so every call follows outside content.
	Resumed struct{}

	// Missed is content that the gate could not take in. Until a restart, nothing can be judged.
	Missed struct {
		Reason string `json:"reason"`
	}
)

func (Entered) event()   {}
func (Proposed) event()  {}
func (Approved) event()  {}
func (Refused) event()   {}
func (Ran) event()       {}
func (Planned) event()   {}
func (Located) event()   {}
func (Restarted) event() {}
func (Resumed) event()   {}
func (Missed) event()    {}
