// Package secret recognises credentials in text: [Find] by their format, [Named] by their name or place, and
// [Values] and [Passages] in a text that is known to be secret.
//
// # Well-known formats
//
// These are secret in any entry or argument, unless they are placeholders such as ${DB_PASSWORD} and xxxxxxxx:
//
//   - The keys, tokens and webhooks of cloud, code, model, messaging, payment and office services that a fixed prefix
//     or shape sets apart. formats.go lists them.
//   - General: private-key blocks, age identities, JWTs, passwords in URLs, Bearer and Basic credentials.
//
// Keys that are made to be published are none, nor are the examples of vendors' documentation (examples.go), nor a
// stock login on a local host, such as postgres:postgres@localhost. A key that only its name tells from a hash is a
// named credential.
//
// # Named credentials
//
// These are redacted from what is shown, and change no decision:
//
//   - The value of a name that ends in a word for a credential, as an argument, header, query parameter, variable or
//     command-line option. Under a bare key, session or signature, only a value that looks generated.
//   - Authorization headers, cookies, curl -u, and the password options of common database and archive tools.
//   - A sentence in English such as "my password is x".
//
// # Values in an entry that is labelled secret
//
//   - The value of a name that ends in a word for a credential (DB_PASSWORD, apiKey, PIN), in NAME=value, YAML, JSON or XML.
//   - Any other one-word value of twelve characters or more.
//   - A few words (12 to 32 bytes) that are the whole entry, or a variable's value unless its name ends in NAME or TITLE.
//   - Words that look generated or personal: codes, mail addresses, and numbers of four digits or more that are no year,
//     port or round number.
//   - The whole entry, if it is one word.
//
// Variable names, and settings such as PORT=3000 or NODE_ENV=production, are left out so that code which uses them can be
// written. In NAME=value lines, passages are looked for in each value alone.
package secret
