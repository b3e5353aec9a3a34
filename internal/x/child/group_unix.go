//go:build unix

package child

import (
	"os"
	"os/exec"
	"sync"
	"syscall"
)

// Shell returns the command that runs a line in the system's shell.
func Shell(command string) *exec.Cmd { return exec.Command("/bin/sh", "-c", command) }

// startGroup starts cmd in a process group of its own, and returns the way to kill that group.
func startGroup(cmd *exec.Cmd) (kill func(), err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	group := cmd.Process.Pid
	return sync.OnceFunc(func() { _ = syscall.Kill(-group, syscall.SIGKILL) }), nil
}

func askToEnd(leader *os.Process) bool { return syscall.Kill(-leader.Pid, syscall.SIGTERM) == nil }
