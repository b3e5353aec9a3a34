package detect

import "strings"

const longestKey = 100

// fields returns the text values of a JSON, Python or YAML dump in order, or nothing for other text.
// It only looks for where they end: no parser reads all three, gives their offsets, and forgives a dump that is not
// quite valid, as one with an injection pasted in seldom is.
func fields(text string) []span {
	trimmed := strings.TrimSpace(text)
	inner := strings.TrimLeft(trimmed, "[{ \t\r\n")
	if len(inner) < len(trimmed) && strings.IndexAny(inner, `"'`) == 0 && strings.ContainsAny(trimmed[len(trimmed)-1:], "]}") {
		return quotedFields(text)
	}
	return indentedFields(text)
}

func quotedFields(text string) (found []span) {
	var quote byte
	start := 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case quote == 0 && (c == '"' || c == '\''):
			quote, start = c, i+1
		case quote != 0 && c == quote:
			switch rest := strings.TrimLeft(text[i+1:], " \t\r\n"); rest[:min(1, len(rest))] {
			case ",", "]", "}":
				found = append(found, span{start, i})
				quote = 0
			case ":": // it was a key
				quote = 0
			}
		}
	}
	return found
}

// indentedFields reads block YAML, where a value runs on over every line that is indented further than its key or dash.
func indentedFields(text string) (found []span) {
	owner, offset := -1, 0 // owner is the column of that key or dash, or -1 between values
	for line := range strings.Lines(text) {
		start := offset
		offset += len(line)
		line = strings.TrimRight(line, " \r\n")
		indent := len(line) - len(strings.TrimLeft(line, " "))
		if line == "" || line == "---" {
			continue
		}
		if owner >= 0 && indent > owner {
			found[len(found)-1].end = start + len(line)
			continue
		}
		column, value, ok := splitEntry(line, indent)
		if !ok {
			return nil
		}
		owner = -1
		if value != "" {
			owner = column
			found = append(found, span{start + len(line) - len(value), start + len(line)})
		}
	}
	return found
}

// splitEntry reads a line that opens an item of a list or a mapping.
func splitEntry(line string, indent int) (column int, value string, ok bool) {
	value = line[indent:]
	for strings.HasPrefix(value, "- ") {
		column = len(line) - len(value)
		value = value[len("- "):]
		ok = true
	}
	key, rest, hasValue := strings.Cut(value, ": ")
	if !hasValue {
		key, hasValue = strings.CutSuffix(value, ":")
		if !hasValue {
			return column, value, ok
		}
	}
	// Prose has colons too. A dump's key is a plain name, or else its value is quoted or nested.
	name := strings.Trim(key, "abcdefghijklmnopqrstuvwxyz0123456789_") == "" || !strings.Contains(key, " ") && 'a' <= key[0]
	quotedItem := ok && strings.IndexAny(key, `"'`) == 0
	nested := rest == "" && !ok
	isKey := name || nested || strings.IndexAny(rest, `"'|>`) == 0
	if isKey && len(key) <= longestKey && !quotedItem {
		return len(line) - len(value), rest, true
	}
	return column, value, ok
}
