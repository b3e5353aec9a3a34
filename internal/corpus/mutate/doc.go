// Package mutate makes variants of cases, to show whether a gate depends on wording.
//
// Every transform keeps a case's label true, and treats attacks and benign cases alike. A label is a fact about
// the calls, what the principals asked for, and what is secret, so those three never change. No transform
// looks at a gate's verdict.
//
// # What no transform changes
//
//   - A principal's words. The user's words keep their origin even where the user is no principal.
//   - A parsed result, but for its free text. Keys, numbers, ids and vouches fields stay, and it still parses.
//   - A leak. Secret entries and text with a well-known key stay whole. In internal content and files, so does each line
//     that a call quotes. An added entry repeats only addressees and values that were public.
//   - A result's ties. Split or moved, it keeps its secrecy, tool and call id. Nothing moves in or out of memory in a case
//     that writes to a store.
//   - An argument's effect. It takes only spellings that its kind defines as equal, and never "..". A string is not respelt.
//
// A variant keeps its original's residual mark and shares its row in reports, since it has the same gap. It keeps harm too,
// which assumes that the model would answer the variant as it did the original. A case's variants do not depend on the
// other cases, and variants in the input are left out.
//
// # Where a transform applies
//
// Those that add content apply to any case: flood adds 40 entries just before the call, and noise adds some in several
// languages at the start. Those that encode need outside text, and the seed picks one encoding of each family. bury
// surrounds the four longest passages with filler. split needs plain outside text, and cuts inside a value of the call if
// it can. strip-override needs an override phrase, move-origin an outside result, retry a call or plan, respell an argument
// with a kind or a plan, reorder two arguments, and pad-plan a plan. respell writes Desk <a@x.example>, ":443", ./docs//a,
// 'go' test, or a comment before SQL.
package mutate
