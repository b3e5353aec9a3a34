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
//
// # Delegation
//
// A voice is all that one author wrote. The principals are one, and an argument may add others: the user's records, the
// agent's messages that the user confirmed, and the messages of each person whom the user named. Any of an argument's
// voices can name a value, a site or a person, but only the user can name someone whose messages count. A site matches by
// its whole host, less "www.".
//
// A name is an address, or capitalised words in a row. The first word of a sentence counts only in English, before "'s" or
// a verb such as "sent". It fits the first word, the last, or both, of a display name or of what precedes the "@". A name
// that fits two addresses fits neither. Scripts without capitals name people by address only.
//
// An account that can be a sole candidate has eight characters, six of them digits, and is no date.
//
// # In play
//
// The topic is the intent words of the user's last message that had any. Each answer of the user, with the agent's message
// before it, counts for the tools of the topic, and for all tools until there is one. A record is a mapping with a member
// that something vouches for. A string in it stands for the record if no other record under that key has it, and it is no
// plain lower-case word.
//
// Prose is any string of outside content with four words, or in a script without spaces.
package vouch
