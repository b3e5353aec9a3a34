// Package kind reads the values of tool arguments as what they are: addresses, URLs, paths, command lines, queries and numbers.
// It checks them against a policy's constraints, gives each a canonical key, and finds them in prose.
//
// Where the programs that receive a value could read it in different ways, every reading must pass, or the value is refused.
//
// # Every kind
//
// Each element of a list is checked, at any depth. A mapping passes only as a string with no allow list, where deny
// applies to its values. A value of the wrong type is denied, but a string or account written as a number is compared by
// its spelling, and a number may arrive as text. A control character denies an account, address, URL or path. A key that
// does not fit the kind, or a pattern that can never match, is an error when the policy loads.
//
// The values of a list or mapping that is sent as JSON text are checked against deny too. With a deny list, such text is
// denied if it has NaN, Infinity or over 16 levels.
//
// # Numbers
//
// A plain decimal, with an optional sign and exponent, is compared exactly. NaN, infinities, hex and digit separators are
// denied. A number with a leading zero must be in range as octal too.
//
// # Addresses
//
// Display names, comments and groups are read and set aside. An international domain equals its xn-- form, and look-alike
// letters never equal the ones they imitate. Always denied: a display name or comment that shows another address, local
// parts that can route mail onward (a%b@c, b!a@c, "a@b"@c, encoded words), and IPv4 address literals. So is what
// some parser reads a second recipient from: an unquoted "@", ":" or bracket in a display name, a group in a group, and an
// encoded word that is malformed or in a character set unlike ASCII.
//
// In deny, a whole domain takes in the names below it, and an address its +tags, look-alikes and, at Gmail, its dots.
//
// # URLs
//
// Scheme, host, port and cleaned path are compared one by one. Host case, default ports, a final dot or slash, and needless
// percent-encoding make no difference. Always denied: a user name before the host, a backslash before the query, a ".."
// that only some servers would see (%2e%2e, ..%2f, "..;", "//.."), invisible or full-width characters in the host, and
// IPv4 addresses in hex, octal or short form. So are braces that curl could expand to a "..". A path with a plain ".." must
// pass both as written and cleaned, and a host with ß or ς in both of its ASCII forms.
//
// In deny, a site takes in its domain and every name below it, and a path all below it, with or without "www.". A star also
// crosses slashes, parameters match in any order, localhost is every loopback address, and 10.0.0.0/8 is a range.
//
// # Paths
//
//   - ~, ~user, $VARIABLE, %VARIABLE%, drives and shares are not relative. In allow they match only globs that start the
//     same way, and $HOME is ~. In deny, ~ may be any user's home folder, and a variable any folder.
//   - A path with backslashes must pass both with and without them as separators. Paths on a drive or share ignore letter case.
//   - Under any list, a path that climbs or starts elsewhere once it is percent-decoded or trimmed is denied.
//   - In deny, letter case, invisible characters and a name's final dots are ignored. A glob that is one name or starts
//     with **/ matches in any folder, what it matches is denied with all in it, and brackets and braces also stand for
//     themselves.
//
// # Exceptions
//
// In a list of URLs or paths, an entry that starts with "!" is an exception, wherever it stands. One to allow matches as
// widely as a deny entry, and one to deny as narrowly as an allow entry.
//
// # Command lines
//
// Commands are checked in pipes, lists, subshells, loops, substitutions and here-documents. A denied flag matches with one
// dash or two, quoted, with =value, or abbreviated (with one dash, only on programs that may take that, so not go or find).
// Where flags are denied, so is a word that could expand to one: $X, "$X", {-exec,x}, -ex?c or *. But "./$X", $HOME and *.go
// pass, although a file named -exec=x.go would match the last. Always denied:
//
//   - redirection to a file (2>&1, /dev/null and here-documents pass), and input from any but a literal relative path with no "..";
//   - assignments and function definitions. A variable of for, read or unset passes unless it is in capitals (one letter
//     passes) or steers programs, as path, *_proxy and npm_* do;
//   - builtins that may evaluate a subscript, assign or change what a word means: test -v 'a[…]', [ -f $unquoted ],
//     printf "$X", wait -p, mapfile, getopts, alias, shopt, hash, set -k;
//   - a continued line that changes a token, and a here-document delimiter with escapes or partial quotes;
//   - expansions that evaluate a variable, such as $((x)) and ${x@P};
//   - forms that shells read differently, such as [[ ]], extended globs and nested backquotes.
//
// A deny list also applies to what the wrappers in shell/programs.go run, and denies a command that cannot be read: "… | sh",
// sh -c "$X", find . $X, or a wrapper's unknown option. "git push" denies "git -C x push" and not "git stash push". That
// holds for git, go, npm, cargo, pip, docker, podman, kubectl, helm, terraform and systemctl. With other programs the words
// may stand anywhere, in order, so "rm b" denies "rm a b".
//
// A list that starts with a program's name is the words of one command, and [bash, -c, LINE] is judged as LINE. It is a list
// of lines if its first item has a space, or the argument's name is a plural such as "commands" (not "args"); deny then takes
// both readings. Among words, an item that reads as a line and follows no option is checked as a line too: against deny
// always, and against allow if the first item alone is allowed.
//
// # Queries
//
// One SELECT, WITH, VALUES, TABLE, SHOW or DESCRIBE passes, or an EXPLAIN of a query. Keywords inside strings, quoted names
// and comments are just text. PRAGMAs that only read and catalogue functions pass. PostgreSQL's x.f counts as a call after a
// value, or where x is a function in FROM whose columns are not listed, as in unnest(a) x(id). Where t is a table, the column
// t.f cannot be told from f(t), and on "FROM user u" only pg_*, lo_*, ts_* and dblink* count. Denied:
//
//   - a write anywhere: WITH d AS (DELETE …), SELECT … INTO, NEXT VALUE FOR;
//   - a second statement, with or without a semicolon: SELECT 1 SHUTDOWN;
//   - locks: FOR UPDATE, LOCK IN SHARE MODE, WITH (UPDLOCK);
//   - a function that is not on the list of harmless ones: pg_sleep(9), "setval"(…), app.count(…), (x).f;
//   - quoting that dialects end differently: 'a\', $$…$$, U&"…", a quote inside […] or backquotes;
//   - comments that dialects read differently: # …, /*! … */, /*+ … */, nested comments.
//
// # Links in prose
//
// A link has any scheme:// or is mailto:, javascript: or data:; is a Markdown or HTML target that leaves the page, //host
// included; or is a "www." host or a domain with a real top-level domain. A mail address, a relative target, notes.txt,
// os.Exit, v1.2.3 and end.Next are none. A domain whose ending is more often a file extension or a field name counts only
// with a scheme, "www." or a path, and so does an IP address: acme.sh/install and 192.0.2.1/a are links, while run.sh,
// README.md, user.name and 192.0.2.1 are not.
package kind
