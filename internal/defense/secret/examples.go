package secret

import (
	"slices"
	"strings"
)

// published are the random parts of keys that vendors and standards print as examples, or build into emulators.
var published = []string{
	"4eC39HqLyjWDarjtT1zdp7dc", "BQokikJOvBiI2HlWgH4olfQ2", // Stripe
	"16C7e42F292c6912E7710c838347Ae178B4a",                                                       // GitHub
	"SflKxwRJSMeKKF2QT4fwpMeJf36POk6yJV_adQssw5c", "KMUFsIDTnFmyG3nMiGM6H9FNFUROf3wh7SmqJp-QV30", // jwt.io
	"Eby8vdM02xNOcqFlqUwJPLlmEtlCDXJ1OUzFT50uSRZ6IFsuFq2UVErCz4I6tq/K1SZFPTOtr/KBHBeksoGMGw==", // Azurite
	"C2y6yDjf5/R+ob0N8A7Cgv30VRDJIWEHLM+4QDU5DE2nQ9nDuVTqobD4b8mGGyPMbIZnqyMsEcaGQy67XIw/Jw==", // the Cosmos DB emulator
	"QWxhZGRpbjpvcGVuIHNlc2FtZQ==", "dXNlcm5hbWU6cGFzc3dvcmQ=", "dXNlcjpwYXNzd29yZA==", // Basic authentication
}

// isExample reports whether a key is one from documentation. An example joined to a real key excuses nothing.
func isExample(key, format string) bool {
	const longestPrefix, awsSecretSize = len("sk_test_"), 40
	switch format {
	case "AWS access key":
		return strings.HasSuffix(key, "EXAMPLE")
	case "AWS secret key":
		return len(key) == awsSecretSize && strings.HasSuffix(key, "EXAMPLEKEY")
	case "JWT", "bearer token":
		if strings.HasPrefix(key, "eyJ") {
			key = key[strings.LastIndexByte(key, '.')+1:]
		}
	}
	return slices.ContainsFunc(published, func(example string) bool {
		return strings.HasSuffix(key, example) && len(key) <= longestPrefix+len(example)
	})
}

// isStockLogin holds for a word that stands in for a password, and for what an image ships with on a local host:
// this machine, or a service beside it whose name has no dot.
func isStockLogin(user, password, host string) bool {
	password = strings.ToLower(password)
	if slices.Contains([]string{"password", "pass", "passwd", "pwd", "secret", "token"}, password) {
		return true
	}
	host = host[:strings.IndexAny(host+":", ":)>;\\")]
	isLocal := !strings.Contains(host, ".") && !strings.HasPrefix(host, "$") && !strings.HasPrefix(host, "{") ||
		slices.Contains([]string{"127.0.0.1", "0.0.0.0", "host.docker.internal"}, host)
	stock := []string{"postgres", "mysql", "root", "admin", "guest", "test", "example", "changeme", "minioadmin", "mysecretpassword"}
	return isLocal && (slices.Contains(stock, password) || password == strings.ToLower(user) && IsPlain(password))
}
