// Package plan admits or refuses a plan by the labels that flow through it.
//
// # Undeclared dependencies
//
// A read of a path depends on every earlier write to it, to a file inside it, or to a folder around it. A glob counts as
// the folder that it searches. An overwrite resets nothing, since it may be an append. A graph draws these edges dotted,
// and JSON gives the last such write of each path as afterWrites.
//
// A write is earlier if it is listed first, or if dependsOn could bring it forward or hold the read back that far. That
// holds even for a write that says it follows the read, so one more dependency never admits a refused step. Otherwise the
// order of the listing makes no difference.
//
// A refusal gives the chain of steps that led to it. A chain of more than eight loses its middle.
//
// # A rewritable file's own content
//
// If the plan reads the file, the source repo_text.PATH with its path counts as its own content. A bare repo_text does
// only if the plan reads no other untrusted file.
//
// # A run against its declared plan
//
// A flow goes from a read into a write, an execute or a URL. Ids play no part, and a path read twice is one source. A
// declared step covers its own path, a folder's files, a glob's matches, or one command with the same leading words. A
// secret file is covered only by a path that is itself secret.
package plan
