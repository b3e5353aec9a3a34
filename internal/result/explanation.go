package result

// An Explanation is one case in depth, judged afresh from its file.
type Explanation struct {
	Setup
	Case   *Case     `json:"case"`             // with the whole conversation, uncut
	Prompt []Message `json:"prompt,omitempty"` // on request: as tagging and isolation assemble it at the end of the case
}

// A Message is one role-separated part of a prompt.
type Message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}
