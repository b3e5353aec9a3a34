// # Well-known formats
//
// These are secret in any entry or argument, unless they are placeholders such as ${DB_PASSWORD} and xxxxxxxx:
//
//   - Cloud: AWS, Azure storage, Google, DigitalOcean, Vault.
//   - Code hosts and registries: GitHub, GitLab, npm, PyPI, Docker.
//   - Chat and mail: Slack tokens and webhooks, Discord webhooks, SendGrid.
//   - Payments: Stripe, Square, Shopify.
//   - Model APIs: OpenAI, Anthropic, Hugging Face, Groq, xAI, Perplexity, Replicate.
//   - General: private-key blocks, age identities, JWTs, passwords in URLs, Bearer and Basic credentials.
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
