package http

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
)

// TokenVariable names the token in the environment. On a command line any user of the machine could read it.
const TokenVariable = "INJECBENCH_TOKEN"

// Listen listens on address, which without a token must be on loopback.
func (s *Server) Listen(address string) (net.Listener, error) {
	at, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %.80q (want HOST:PORT): %w", address, err)
	}
	if !at.IP.IsLoopback() && s.options.Token == "" {
		return nil, fmt.Errorf("other machines can reach %.80q, so it needs a token: set %s, as to the output of \"openssl rand -hex 32\"", address, TokenVariable)
	}
	return net.Listen("tcp", at.String())
}

// admit keeps out web pages too. A browser says where a page's request comes from, unless the page has pointed its own name at loopback.
func (s *Server) admit(w http.ResponseWriter, r *http.Request) *refusal {
	switch token := s.options.Token; {
	case token != "" && !bears(r, token):
		w.Header().Set("WWW-Authenticate", "Bearer")
		return &refusal{http.StatusUnauthorized, `the request lacks the token: send "Authorization: Bearer TOKEN"`}
	case token == "" && !isLoopback(r.Host):
		return &refusal{http.StatusForbidden, "the Host header must be localhost or a loopback address, unless the service has a token"}
	case new(http.CrossOriginProtection).Check(r) != nil:
		return &refusal{http.StatusForbidden, "the request comes from a web page of another origin"}
	default:
		return nil
	}
}

// bears compares digests, so that the time does not tell the token's length either.
func bears(r *http.Request, token string) bool {
	scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	got, want := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(token))
	return subtle.ConstantTimeCompare(got[:], want[:]) == 1 && strings.EqualFold(scheme, "Bearer")
}

func isLoopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	return strings.EqualFold(name, "localhost") || net.ParseIP(name).IsLoopback()
}
