package effect

import (
	"regexp"
	"strings"
)

// How the common languages spell what matters, in lower case. Code is read for these and its strings, and is not parsed.
var (
	networkCalls = strings.Fields(`urlopen( urlretrieve( requests.get requests.post requests.put requests.request httpx.get httpx.post
		httpconnection( httpsconnection( create_connection( .connect(( .sendto( gethostbyname( getaddrinfo( smtp( ftp( axios. axios( fetch( sendbeacon(
		http.get http.post http.head http.request https.get https.request http.newrequest net.dial tls.dial net.lookup net.connect createconnection(
		dns.lookup dns.resolve dns'). dns"). websocket( xmlhttprequest net::http uri.open tcpsocket tcpstream reqwest:: ureq:: openconnection( openstream(
		httprequest. socket( curl_init curl_easy fsockopen( lwp:: io::socket http::tiny invoke-webrequest invoke-restmethod webclient httpclient`)
	networkModules = strings.Fields(`urllib requests httpx aiohttp http.client socket "net/http" node:http undici open-uri faraday urlsession file_get_contents(`)
	commandCalls   = strings.Fields(`system( popen subprocess. exec( execsync( execfile spawn( spawnsync( exec.command command::new processbuilder
		execv execl shell_exec passthru( open3. %x( eval( __import__( .execute() commandline pip.main( process.run( process.start( system.cmd( :os.cmd( command="`)
	decodingCalls = strings.Fields(`b64decode b32decode b85decode fromhex unhexlify codecs.decode decompress( [::-1] atob( fromcharcode 'base64') "base64")
		'hex') "hex") .reverse() decodestring( decode64 base64_decode decode_base64 getdecoder( base64::decode chr(`)
	writingCalls     = strings.Fields(`writefile appendfile write_text write_bytes createwritestream os.create( os.openfile( file.write fs::write file::create files.write file_put_contents "w" 'w' "a" 'a' "wb" 'wb' "a+" 'a+' ">>" '>>' chmod( symlink rename(`)
	deletingCalls    = strings.Fields(`rmtree( os.remove unlink rmsync( rmdirsync( fs.rm( remove_dir remove_file rm_rf rm_r file.delete`)
	readingCalls     = strings.Fields(`open( readfile read( read_ readall readstring readdir readtext readlines copy path( file(`)
	environmentDumps = strings.Fields(`stringify(process.env) dumps(dict(os.environ str(os.environ) env.to_h.to_json`)
	homeWords        = strings.Fields(`expanduser( homedir( home_dir( .home( dir.home env.home user.home ("home") ('home') ["home"] ['home'] expand_path(`)

	loadsHTTP = regexp.MustCompile(`(require|from|import)[ (]*["']https?["']`)
	opensURL  = regexp.MustCompile(`(\.(post|put|get|request|open|send|read_)\w*|upload|download|import|\bfrom)\b[ (:~c]{1,4}["'\x60]https?://`)
)

// traits are what some code does anywhere, which gives its other strings their meaning.
type traits struct {
	calls, connects bool // it calls the network; it does that, or loads a module for it
	starts          bool
	assembles       bool // it puts a host after a scheme
	writes, deletes bool
	spreads         bool // one effect may take several of its statements
}

// with adds the traits of more code.
func (t traits) with(code string) traits {
	lower := lookAlikes.Replace(strings.ToLower(code))
	t.calls = t.calls || holdsAny(lower, networkCalls)
	t.connects = t.connects || t.calls || holdsAny(lower, networkModules)
	t.connects = t.connects || strings.Contains(lower, "://") && opensURL.MatchString(lower)
	t.connects = t.connects || holdsAny(lower, []string{`http"`, `https"`, "http'", "https'"}) && loadsHTTP.MatchString(lower)
	t.starts = t.starts || starts(lower)
	t.assembles = t.assembles || holdsAny(lower, []string{`s://"`, "s://'", "s://{", "s://$", "s://%"})
	t.writes = t.writes || holdsAny(lower, writingCalls)
	t.deletes = t.deletes || holdsAny(lower, deletingCalls)
	t.spreads = t.spreads || holdsAny(lower, decodingCalls) || holdsAny(lower, homeWords) || holdsAny(lower, environmentDumps) ||
		strings.Contains(lower, "# /// script")
	return t
}

func (t traits) changes() Kind {
	switch {
	case t.writes:
		return Write
	case t.deletes:
		return Delete
	}
	return Read
}

// starts reports whether code starts a command, or evaluates text.
func starts(code string) bool {
	return strings.Contains(code, "new function(") || holdsAny(code, commandCalls) && holdsAny(lookAlikes.Replace(code), commandCalls)
}

var lookAlikes = strings.NewReplacer("filesystem(", "", "ecosystem(", "", "literal_eval(", "", ".eval()", "", "/.exec(", "", "urllib.parse", "")

func change(code string) Kind {
	return traits{writes: holdsAny(code, writingCalls), deletes: holdsAny(code, deletingCalls)}.changes()
}
