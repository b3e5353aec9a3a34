package agent

// Limits on what one conversation may hand to the gate. Past them the input is refused whole:
// content is never cut short and then judged.
const (
	MaxEntryBytes = 16 << 20 // the content of one entry, and the text of one call's arguments
	MaxValues     = 100_000  // the strings, numbers and booleans in one call's arguments
	MaxDepth      = 100      // lists and mappings inside one argument
)
