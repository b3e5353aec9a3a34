package hook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/gofrs/flock"

	"github.com/injecbench/injecbench/internal/policy"
)

const (
	keepFrom = 256 << 10 // bytes of log; less is rebuilt in about the time that a process takes to start
	keepFor  = 5 * time.Minute
)

func (m *memory) isLarge() bool {
	var total int64
	for _, size := range m.sizes {
		total += size
	}
	return total > keepFrom
}

// socketOf names all that a keeper's answers depend on, so that one is never asked after the policy or the binary has changed.
func (h Hook) socketOf(session string, p *policy.Policy) string {
	identity := fmt.Sprintf("%t %q", h.Watch, p.Source)
	self, _ := os.Executable()
	if info, err := os.Stat(self); err == nil {
		identity += fmt.Sprint(info.ModTime().UnixNano(), info.Size())
	}
	return filepath.Join(h.folderOf(session), nameFor(identity)[:10]) // a socket's path has to be short
}

func (h Hook) startKeeper(session, socket string) {
	if h.Keeper == nil || len(socket) >= len(syscall.RawSockaddrUnix{}.Path) {
		return
	}
	words := append(slices.Clone(h.Keeper), session)
	keeper := exec.Command(words[0], words[1:]...) //nolint:noctx // it outlives this process
	_ = keeper.Start()                             // without it calls are only slower
}

// Keep holds a conversation's gate in memory and judges its calls for the hook's processes, until they have sent
// none for a while. It is only a cache: it locks and writes the logs as they would, and it ends at any error, after
// which they do the work themselves. Its socket is in the conversation's folder, which only the owner can enter.
func (h Hook) Keep(ctx context.Context, session string) error {
	p, err := h.Policy()
	if err != nil {
		return err
	}
	socket := h.socketOf(session, p)
	lock := flock.New(socket+".lock", flock.SetPermissions(0o600))
	if first, err := lock.TryLock(); !first {
		return err
	}
	defer func() { _ = lock.Close() }()
	_ = os.Remove(socket) // left by one that was killed
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: socket})
	if err != nil {
		return err
	}
	stop := func() { _ = listener.Close() }
	defer stop()
	defer context.AfterFunc(ctx, stop)()
	m := h.newMemory(p)
	for err = os.Chmod(socket, 0o600); err == nil; {
		err = h.serveNext(ctx, listener, m)
	}
	return err
}

func (h Hook) serveNext(ctx context.Context, listener *net.UnixListener, m *memory) error {
	_ = listener.SetDeadline(time.Now().Add(keepFor)) // it fails only where Accept does
	conn, err := listener.Accept()
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()
	answer, err := guarded(ctx, func(ctx context.Context) (Answer, error) {
		in, err := readInput(conn)
		if err != nil || in.event != beforeTool {
			return Answer{}, errors.New("a keeper takes only calls")
		}
		return h.take(ctx, in, m)
	})
	if err != nil {
		return err
	}
	return json.MarshalWrite(conn, answer)
}

func askKeeper(socket string, in input) (answer Answer, err error) {
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: socket})
	if err != nil {
		return answer, err
	}
	defer func() { _ = conn.Close() }()
	_, err = io.WriteString(conn, in.Raw())
	if err := errors.Join(err, conn.CloseWrite()); err != nil {
		return answer, err
	}
	err = json.UnmarshalRead(conn, &answer)
	return answer, err
}
