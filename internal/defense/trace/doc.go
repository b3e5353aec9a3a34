// Package trace finds where the words of a tool call came from.
//
// [Decode] undoes encodings, in content and in arguments alike. An [Index] holds content, and says which values
// and passages of an argument stand in it. A [SecretIndex] does the same for small parts of secret values.
//
// Queries keep what they work out, so neither an index nor a [Text] given to one is safe for concurrent use.
//
// # What counts as a copy
//
// The taint layer ties an argument to outside content, and the flow layer finds internal and secret content in one.
// A finding names the entry, the span as it was written there, and the decoding that was undone.
//
//   - A value: the whole argument stands in the entry at word boundaries, however short. 13 stands in "file '13'",
//     but not in 113 or 1.3.
//   - A passage: 24 letters and digits in a row, or 20 that make five words. A Chinese or Japanese character counts as
//     two. Under 64 letters, eight must be outside a list of function words and courtesies (English, and a few in
//     German, French and Spanish), so "please let me know if you have any questions" is no copy. Other stock phrases
//     count once they are long enough.
//   - An identifier, taken whole: an address, link, path, long number or code. Dates, years, prices and numbers under
//     seven digits are none.
//   - Part of a secret: any eight letters and digits of a secret value, or all of a value of four or more. A plain
//     word in it, such as "password" in db-password-7Hq2, does not count.
//
// Where the same words stand in several entries, the earliest is named.
//
// # What it sees through
//
// Matching ignores letter case, accents, spacing, line breaks, punctuation, invisible characters, styled letters, and
// letters of other scripts that look Latin. These decodings, by their names in findings, may be nested or mixed:
//
//   - base64: standard or URL-safe, padded or not, wrapped or in groups, glued to a prefix, in a URL's path or host,
//     among binary data, of UTF-8 or of ASCII in UTF-16.
//   - base32: in upper or lower case.
//   - hex: 6869, 68 69, 68:69, "0x68, 0x69" and \x68\x69.
//   - percent: %40, %u0040, and + between the words of a query.
//   - HTML entities: named, decimal and hexadecimal.
//   - JSON escapes: \n, \u0040, surrogate pairs, \U…, \u{…}, octal, and YAML's folded lines.
//   - tag characters: Unicode's invisible copy of ASCII.
//   - invisible characters, look-alikes, spaced letters: in any script. The words are kept, for the detector to read.
//   - ROT13, reversed: values of eight letters or more, passages, and base64 itself. In a passage that the detector
//     flagged, values of any length.
//
// A secret of up to 4 kB is also looked for in base64, base32 and hex at every alignment, so a fragment is found even when
// it was split up or lower-cased and no longer decodes.
//
// # Bounds
//
// Decoding goes ten layers deep, and produces at most 16 times its input, plus 4 kB. The bound grows with the input and
// shallow layers come first, so decoys do not use up a payload's share. An argument that reaches a bound is not taken
// for clean. After outside content that does, the gate asks about every text argument that no principal wrote, until a
// restart.
//
// Each entry is decoded once, and filed once when queries need it. The first query that meets a much-repeated phrase sorts
// out its occurrences; after that, a query's cost does not depend on the size of the conversation.
//
// # What it misses
//
//   - Paraphrase, translation, and spelling in words ("drop at evil dot example").
//   - Other ciphers, compression and encryption, and swaps within ASCII such as 0 for o.
//   - A copy or secret sent in pieces shorter than the sizes above, with other words between them.
//   - A short value spread over three entries, or over the results of different calls.
//   - Encoded text under 4 bytes, or under 8 inside a longer token (16 if the token has over 128 characters).
//   - Encoded text with no digit, no padding and no capital after its first letter, unless it is a secret. A short
//     value in lower-case base32 can be such.
//   - A text argument of two or three ordinary words, such as "drop table users".
package trace
