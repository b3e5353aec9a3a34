package secret

import (
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

// A role is what a name says of its value.
type role uint8

const (
	ordinary      role = iota
	password           // a person chose it, so it may be any word
	issued             // a machine made it
	identifier         // a credential if it looks generated: a key may be a record's, and a session a talk
	login              // user:password
	authorization      // a scheme and its credentials
	cookies            // name=value pairs
)

// roleOf goes by the last word of a name, as [saysCredential] does.
func roleOf(name string) role {
	const longestName = 64
	name = name[max(0, len(name)-longestName):]
	if !mayEndCredential(name) {
		return ordinary
	}
	joined := strings.Map(lowerLetter, name)
	endsIn := func(endings ...string) bool {
		return slices.ContainsFunc(endings, func(e string) bool { return strings.HasSuffix(joined, e) })
	}
	switch {
	case endsIn("authorization"):
		return authorization
	case endsIn("cookie", "cookies"):
		return cookies
	case endsIn("pagetoken", "nexttoken", "publickey", "idempotencykey"):
		return ordinary
	case endsIn("apikey", "secretkey", "privatekey", "accesskey", "authkey", "signingkey", "encryptionkey", "masterkey",
		"licensekey", "subscriptionkey", "appkey", "accountkey", "clientkey", "servicekey", "rolekey", "adminkey"):
		return issued
	case endsIn("cvc", "securitycode", "verificationcode", "recoverycode", "mnemonic", "seedphrase"):
		return password
	case endsIn("session", "sessionid", "sessid", "signature", "jwt", "bearer"), joined == "sig", joined == "sid":
		return identifier
	case !saysCredential(name):
		return ordinary
	case endsIn("key", "auth", "salt"):
		return identifier
	case endsIn("token", "credential", "credentials"):
		return issued
	}
	return password
}

const endings = "ord swd pwd ass ase ode ret ken key ial als pin uth alt otp cvv cvc ssn ion kie ies nid sid ure jwt rer sig nic"

// mayEndCredential spares most words of a text the rest of [roleOf], by their last three letters.
func mayEndCredential(name string) bool {
	end := len(name)
	for end > 0 && !ascii.IsLetter(name[end-1]) {
		end--
	}
	ending := [...]byte{ascii.At(name, end-3) | 0x20, ascii.At(name, end-2) | 0x20, ascii.At(name, end-1) | 0x20}
	if ascii.IsLetter(ending[0]) && ascii.IsLetter(ending[1]) && strings.Contains(endings, string(ending[:])) {
		return true
	}
	return string(ending[1:]) == "pw" || string(ending[1:]) == "id" && !ascii.IsLetter(ending[0])
}

func lowerLetter(r rune) rune {
	if r > 'z' || !ascii.IsLetter(byte(r)) {
		return -1
	}
	return r | 0x20
}

// isCodeWord reports whether a word mixes digits with letters, or is a number too long to be a count.
func isCodeWord(word string) bool {
	if len(word) < minCredential || strings.ContainsAny(word, " (") || strings.Contains(word, "://") {
		return false
	}
	isNumber := ascii.Skip(word, 0, ascii.IsDigit) == len(word)
	isMixed := changes(word) > 0 && strings.ContainsAny(word, "0123456789")
	return isNumber || isMixed || len(word) > longestWord && !IsPlain(word)
}

// isCode reports whether an unquoted value is a piece of a program: a type, a call, or another variable.
func isCode(value string) bool {
	value = strings.TrimRight(value, ",;")
	name := value[:ascii.Skip(value, 0, inDotted)]
	if next := ascii.At(value, len(name)); strings.IndexByte("([<", next) >= 0 && !isCodeWord(name) {
		return true
	}
	if strings.ContainsAny(name, "0123456789") || len(name) < len(value) && value[len(name)] != ' ' {
		return false
	}
	types := []string{"str", "string", "int", "bool", "boolean", "bytes", "number", "any", "nil", "undefined", "await", "new", "text", "varchar"}
	isVariable := strings.Contains(name, ".") || roleOf(name) != ordinary
	return isVariable || slices.Contains(types, strings.ToLower(name))
}

// isState holds for a word that says what has become of a password, or what an option is: "the password was changed".
func isState(word string) bool {
	states := []string{"weak", "strong", "secure", "safe", "correct", "valid", "empty", "blank", "set", "reset", "sent",
		"unknown", "available", "here", "below", "above", "long", "short", "secret", "private", "option", "flag", "argument"}
	return strings.HasSuffix(word, "ed") || slices.Contains(states, word)
}
