package transcript

import (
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
	switch {
	case it.isMedia():
		f.addPlaceholder(it.Type, noteMedia)
	case it.Type == "document" && startsWith(it.Source, '{'):
		f.addText(it.Title, it.Context)
		f.addSource(it.Source, depth)
	case (it.Type == "search_result" || it.Type == "web_fetch_result") && present(it.Content.RawMessage):
		f.addText(it.Title, textOf(it.Source), it.URL)
		f.add(it.Content.RawMessage, depth)
	case it.Type == "web_search_result":
		f.addText(it.Title, it.URL)
		f.addPlaceholder("page", noteWithheld)
	case it.isText() && it.words() != "" && !present(it.Content.RawMessage):
		f.addText(it.words())
	default:
		return false
	}
	return true
}

// isMedia tells an image, a sound or an encoded file from a tool's own data with such a "type", as in
// a folder's listing, by the key that holds the bytes or points to them.
func (it *item) isMedia() bool {
	switch it.Type {
	case "image", "audio":
		return startsWith(it.Source, '{') || it.Data != ""
	case "file":
		return startsWith(it.File, '{')
	case "image_url", "input_image", "computer_screenshot", "input_audio", "input_file", "container_upload":
		return true
	default:
		return false
	}
}

func (f *flat) addSource(data json.RawMessage, depth int) {
	switch source, _ := parseItem(data); source.Type { // what is no source has no type
	case "text":
		f.addText(source.Data)
	case "content":
		f.add(source.Content.RawMessage, depth)
	default:
		f.addText(source.URL)
		f.addPlaceholder("document", noteMedia)
	}
}
