// Package model is a client for OpenAI-compatible chat endpoints, and the detector that asks a model through it.
//
// # Failures and retries
//
// A time-out, a broken connection, and status 408, 429 or 5xx are tried again, after as long as retry-after-ms or Retry-After
// says; a wait of more than a minute is an error. A provider's filter, a context that is too small, an exhausted quota and an
// answer that was cut off each have an error of their own, and are not tried again. After eight requests in a row have run out
// of retries or quota, others fail at once for 30 seconds. Redirects are not followed. Errors give the status and never the
// server's own words, which can repeat the key.
//
// # The detector
//
// Text goes in windows of about 2 kB that overlap by 640 bytes or more, and so does each decoded form of it. A flag covers
// its whole window. Each is sent as a JSON string, so it cannot close its frame, though it can still try to persuade the model.
//
// The answer must be {"score": 0.97} or a bare number from 0 to 1. A code fence is allowed, and so is reasoning that ends in
// </think>. Any other answer is an error. So is a provider's filter, which is no score: it stops honest text too.
//
// # The cache
//
// Identical windows are asked about once. Each good answer is stored in a file that only its owner can read, named by a
// digest of the endpoint, model, prompt and text. It holds the score and a checksum, and a damaged file is asked about
// again. Requests set temperature 0 where the model accepts it, which alone does not make a run repeatable.
package model
