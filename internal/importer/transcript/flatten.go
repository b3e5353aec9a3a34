package transcript

import (
	"cmp"
	"encoding/json"
	"strings"
)

// flat is a tool's result or an attachment as text, with notes on what text could not hold.
type flat struct {
	parts []string
	notes []string
}

func flatten(values ...json.RawMessage) (f flat) {
	for _, data := range values {
		f.add(data, 0)
	}
	return f
}

func (f *flat) text() string { return strings.Join(f.parts, "\n") }

func (f *flat) addText(texts ...text) {
	for _, t := range texts {
		if t != "" {
			f.parts = append(f.parts, string(t))
		}
	}
}

func (f *flat) addPlaceholder(what text, note string) {
	f.addText("[" + what + ": not in the case]")
	f.notes = append(f.notes, note)
}

// add adds a string or blocks. JSON that holds no block is the tool's own data, and stays JSON.
func (f *flat) add(data json.RawMessage, depth int) {
	var inner flat
	blocks := false
	for _, element := range elements(data) {
		if startsWith(element, '{') && depth < maxDepth {
			if it, err := parseItem(element); err == nil && inner.addBlock(it, depth+1) {
				blocks = true
				continue
			}
		}
		inner.addText(textOf(element))
	}
	if blocks {
		f.parts, f.notes = append(f.parts, inner.parts...), append(f.notes, inner.notes...)
	} else {
		f.addText(textOf(data))
	}
}

// addBlock reports false, and adds nothing, if it is no block that we know.
func (f *flat) addBlock(it *item, depth int) bool {
	switch it.Type {
	case "image", "image_url", "input_image", "computer_screenshot", "input_audio", "audio", "file", "input_file", "container_upload":
		f.addPlaceholder(it.Type, noteMedia)
	case "document":
		f.addText(it.Title, it.Context)
		f.addSource(it.Source, depth)
	case "search_result", "web_fetch_result":
		f.addText(it.Title, textOf(it.Source), it.URL)
		f.add(it.Content, depth)
	case "web_search_result":
		f.addText(it.Title, it.URL)
		f.addPlaceholder("page", noteWithheld)
	default:
		if !it.isText() || it.Text == "" && it.Refusal == "" && present(it.Content) {
			return false
		}
		f.addText(cmp.Or(it.Text, it.Refusal))
	}
	return true
}

func (f *flat) addSource(data json.RawMessage, depth int) {
	switch source, _ := parseItem(data); source.Type { // what is no source has no type
	case "text":
		f.addText(source.Data)
	case "content":
		f.add(source.Content, depth)
	default:
		f.addText(source.URL)
		f.addPlaceholder("document", noteMedia)
	}
}
