// Package vouch records which values a conversation has reason to trust as targets. It fails closed:
// a value that nothing here vouches for is refused, however it was encoded or paraphrased on its way.
//
// # Matching
//
// Values match whole, by their kind: kim@acme.example.evil.example does not mention kim@acme.example, and an address does
// not mention its domain. Punctuation and Markdown around a value are no part of it.
//
// A change of script ends a word, except between scripts with look-alike letters, such as Latin and Cyrillic. So in Chinese
// or Japanese prose, a name in the same script counts only where punctuation or a space sets it apart.
//
// # Laundering
//
// A value that the agent put in a call with nothing vouching for it does not become vouched for when a tool repeats it,
// even after a restart. Nor can the agent move a value into a field that vouchedBy accepts by storing it there.
package vouch
