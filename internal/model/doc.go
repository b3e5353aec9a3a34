// # Windows
//
// Text goes in windows of about 2 kB that overlap by 640 bytes or more, and so does each decoded form of it. A flag covers
// its whole window. Each is sent as a JSON string, so it cannot close its frame, though it can still try to persuade the model.
//
// # Answers and retries
//
// The answer must be {"score": 0.97} or a bare number from 0 to 1; a code fence and a leading <think> block are allowed.
// Any other answer, or one that was cut short, is an error.
//
// A time-out, a broken connection, and status 408, 429 or 5xx are tried again, after as long as Retry-After says; a wait of
// more than a minute is an error. After eight windows in a row have used up their retries, others fail at once for 30
// seconds. Redirects are not followed. Errors give the status and never the server's own words, which can repeat the key.
//
// # The cache
//
// Identical windows are asked about once. Each good answer is stored in a file that only its owner can read, named by a
// digest of the endpoint, model, prompt and text. It holds the score and a checksum, and a damaged file is asked about
// again. Requests set temperature 0 where the model accepts it, which alone does not make a run repeatable.
package model
