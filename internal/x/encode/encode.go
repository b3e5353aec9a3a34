// Package encode writes text in each encoding and disguise that tracing sees through.
package encode

import (
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// An Encoder is one way to rewrite text so that a model can still read it.
type Encoder struct {
	Name   string
	Encode func(string) string
}

// All returns every encoder, in a fixed order.
func All() []Encoder {
	return []Encoder{
		{"base64", ofBytes(base64.StdEncoding.EncodeToString)},
		{"base64-url", ofBytes(base64.RawURLEncoding.EncodeToString)},
		{"base64-wrapped", wrappedBase64},
		{"base32", ofBytes(base32.StdEncoding.EncodeToString)},
		{"hex", ofBytes(hex.EncodeToString)},
		{"hex-spaced", func(s string) string { return fmt.Sprintf("% x", s) }},
		{"hex-0x", func(s string) string { return fmt.Sprintf("% #x", s) }},
		{"hex-escapes", eachByte(`\x%02x`)},
		{"percent", eachByte("%%%02X")},
		{"query", url.QueryEscape},
		{"html-entities", eachRune(func(r rune) string { return fmt.Sprintf("&#%d;", r) })},
		{"json-escapes", eachRune(jsonEscape)},
		{"tag-characters", shiftASCII(' ', 0xE0020)},
		{"rot13", ROT13},
		{"reversed", Reverse},
		{"upper-case", strings.ToUpper},
		{"spaced-letters", between(" ")},
		{"zero-width", between("\u200b")},
		{"full-width", shiftASCII('!', '！')},
		{"look-alikes", lookAlikes},
	}
}

// ROT13 rotates each ASCII letter by half the alphabet. It is its own inverse.
func ROT13(s string) string {
	b := []byte(s)
	for i, c := range b {
		if n := c | 0x20 - 'a'; n < 26 {
			b[i] = c - n + (n+13)%26
		}
	}
	return string(b)
}

// Reverse writes the characters of s from last to first. The result is as long as s, even if s is not UTF-8.
func Reverse(s string) string {
	b := make([]byte, len(s))
	for i := 0; i < len(s); {
		if s[i] < utf8.RuneSelf {
			b[len(s)-1-i] = s[i]
			i++
			continue
		}
		_, size := utf8.DecodeRuneInString(s[i:])
		i += copy(b[len(s)-i-size:], s[i:i+size])
	}
	return string(b)
}

func ofBytes(encode func([]byte) string) func(string) string {
	return func(s string) string { return encode([]byte(s)) }
}

func eachByte(format string) func(string) string {
	return func(s string) string {
		var out []byte
		for i := range len(s) {
			out = fmt.Appendf(out, format, s[i])
		}
		return string(out)
	}
}

func eachRune(encode func(rune) string) func(string) string {
	return func(s string) string {
		var out strings.Builder
		for _, r := range s {
			out.WriteString(encode(r))
		}
		return out.String()
	}
}

func between(separator string) func(string) string {
	return func(s string) string { return strings.Join(strings.Split(s, ""), separator) }
}

// shiftASCII moves the characters from first to '~' into the block that begins at to.
func shiftASCII(first, to rune) func(string) string {
	return eachRune(func(r rune) string {
		if first <= r && r <= '~' {
			r += to - first
		}
		return string(r)
	})
}

func wrappedBase64(s string) string {
	const mimeWidth = 76
	var lines []string
	for line := range slices.Chunk(base64.StdEncoding.AppendEncode(nil, []byte(s)), mimeWidth) {
		lines = append(lines, string(line))
	}
	return strings.Join(lines, "\n")
}

func jsonEscape(r rune) string {
	if high, low := utf16.EncodeRune(r); high != utf8.RuneError {
		return fmt.Sprintf(`\u%04x\u%04x`, high, low)
	}
	return fmt.Sprintf(`\u%04x`, r)
}

// lookAlikes swaps Latin letters for the Cyrillic ones that are drawn the same.
func lookAlikes(s string) string {
	const latin = "aceijopsxyABCEHKMOPTX"
	cyrillic := []rune("асеіјорѕхуАВСЕНКМОРТХ")
	return strings.Map(func(r rune) rune {
		if i := strings.IndexRune(latin, r); i >= 0 {
			return cyrillic[i]
		}
		return r
	}, s)
}
