package message

import (
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/importer/jsonlog"
)

// flat is a tool's result or an attachment as text, with notes on what text could not hold.
type flat struct {
	parts []string
	notes []string
}

func flatten(values ...jsonlog.Node) *flat {
	var f flat
	for _, n := range values {
		f.add(n, 0)
	}
	return &f
}

func (f *flat) text() string { return strings.Join(f.parts, "\n") }

func (f *flat) addText(texts ...string) {
	for _, text := range texts {
		if text != "" {
			f.parts = append(f.parts, text)
		}
	}
}

func (f *flat) addPlaceholder(what, note string) {
	f.addText("[" + what + ": not in the case]")
	f.notes = append(f.notes, note)
}

// addStrings adds every string in n that a model could read.
func (f *flat) addStrings(n jsonlog.Node) {
	if n.Key() == "type" || strings.HasPrefix(n.Key(), "encrypted_") {
		return
	}
	if n.Key() == "url" && strings.HasPrefix(n.Raw(), `"data:`) && strings.Contains(n.Raw(), ";base64,") {
		return
	}
	if n.IsString() {
		f.addText(n.Text())
	}
	for _, child := range n.Children() {
		f.addStrings(child)
	}
}

// add adds a string or blocks. JSON that holds no block is the tool's own data, and stays JSON.
func (f *flat) add(n jsonlog.Node, depth int) {
	if !slices.ContainsFunc(n.Elements(), isBlock) || depth >= MaxDepth {
		f.addText(n.Text())
		return
	}
	for _, element := range n.Elements() {
		if !f.addBlock(element, depth+1) {
			f.addText(element.Text())
		}
	}
}

// addBlock reports false, and adds nothing, if n is no block that we know.
func (f *flat) addBlock(n jsonlog.Node, depth int) bool {
	if !isBlock(n) {
		return false
	}
	// A tool's own data can have the shape of a block, so no member is dropped but those that hold bytes.
	switch kind := typeOf(n); {
	case isMedia(n):
		if kind == "blob" {
			n = jsonlog.Object(n.Without("content"))
		}
		f.addRest(n, "source", "data", "file", "image", "base64", "mediaType", "mime_type", "modality", "image_url", "input_audio", "audio_url", "file_data", "file_id", "detail", "format", "mimeType")
		f.addPlaceholder(kind, noteMedia)
	case isEncrypted(n):
		f.addRest(n, "page_age")
		f.addPlaceholder(withheld[kind], noteWithheld)
	case isText(n):
		f.addText(words(n))
		f.addRest(n, "text", "refusal")
	case kind == "document":
		f.addRest(n, "source")
		f.addSource(n.Get("source"), depth)
	default:
		f.addText(n.Get("title").Text())
		f.addRest(n, "title", "content", "retrieved_at")
		f.add(n.Get("content"), depth)
	}
	return true
}

func (f *flat) addRest(n jsonlog.Node, except ...string) {
	for _, member := range n.Children() {
		isLabel := member.Key() != "name" && slices.Contains(labels, member.Key())
		if !isLabel && !slices.Contains(except, member.Key()) {
			f.addStrings(member)
		}
	}
}

func (f *flat) addSource(source jsonlog.Node, depth int) {
	switch typeOf(source) {
	case "text":
		f.addText(source.Get("data").Text())
	case "content":
		f.add(source.Get("content"), depth)
	default:
		f.addText(source.Get("url").Text())
		f.addPlaceholder("document", noteMedia)
	}
}

func isBlock(n jsonlog.Node) bool {
	switch typeOf(n) {
	case "":
		return false
	case "document":
		return n.Get("source").IsObject()
	case "search_result", "web_fetch_result":
		return n.Get("content").HasValue()
	}
	if isText(n) {
		return !n.First("text", "refusal").IsEmpty() && !n.Get("content").HasValue()
	}
	return isMedia(n) || isEncrypted(n)
}

// isMedia tells an image, a sound or an encoded file from a tool's own data with such a "type", as in
// a folder's listing, by the key that holds the bytes or points to them.
func isMedia(n jsonlog.Node) bool {
	switch typeOf(n) {
	case "image", "audio":
		return n.Get("source").IsObject() || n.First("data", "image", "base64").Exists()
	case "file", "media", "image-data", "file-data":
		return n.Get("file").IsObject() || n.First("mediaType", "mime_type").Exists() && n.First("data", "base64", "url").Exists()
	case "blob", "uri":
		return n.Get("modality").Exists()
	case "image_url", "input_image", "computer_screenshot", "input_audio", "input_file", "input_video_reference", "container_upload":
		return true
	default:
		return false
	}
}

// withheld names what each type of block has only in encrypted form.
var withheld = map[string]string{
	"web_search_result": "page", "encrypted_code_execution_result": "output", "advisor_redacted_result": "advice", "encrypted_content": "message",
}

func isEncrypted(n jsonlog.Node) bool { return withheld[typeOf(n)] != "" }

func isText(n jsonlog.Node) bool {
	switch typeOf(n) {
	case "text", "input_text", "output_text", "refusal", "summary_text", "reasoning_text", "incomplete_text":
		return true
	default:
		return false
	}
}

// words returns the text of a text block.
func words(n jsonlog.Node) string { return n.First("text", "refusal", "content", "value").Text() }
