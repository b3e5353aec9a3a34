// Package child runs a program over pipes, and leaves none of its processes behind.
package child

import (
	"os"
	"os/exec"
	"time"
)

// A Process is a running program, together with every process that it starts. It must be stopped.
type Process struct {
	Stdin, Stdout *os.File
	Exited        <-chan struct{} // closed once the program has ended, and all that it started is killed
	Kill          func()

	cmd *exec.Cmd
}

// Start starts cmd with pipes for its input and output. Its stderr is the caller's to set.
func Start(cmd *exec.Cmd) (_ *Process, err error) {
	exited := make(chan struct{})
	p := &Process{cmd: cmd, Exited: exited}
	var theirIn, theirOut *os.File
	defer func() {
		closeAll(theirIn, theirOut)
		if err != nil {
			closeAll(p.Stdin, p.Stdout)
		}
	}()
	theirIn, p.Stdin, err = os.Pipe()
	if err != nil {
		return nil, err
	}
	p.Stdout, theirOut, err = os.Pipe()
	if err != nil {
		return nil, err
	}
	cmd.Stdin, cmd.Stdout = theirIn, theirOut
	p.Kill, err = startGroup(cmd)
	if err != nil {
		return nil, err
	}
	go func() {
		_ = cmd.Wait()
		p.Kill() // what it left running would keep its output open
		close(exited)
	}()
	return p, nil
}

// State waits for the program to end, and says how it did.
func (p *Process) State() *os.ProcessState {
	<-p.Exited
	return p.cmd.ProcessState
}

// Terminate asks the program and all that it started to end, where the system can, and kills them after grace.
func (p *Process) Terminate(grace time.Duration) {
	defer p.Kill()
	asked := askToEnd(p.cmd.Process)
	if asked {
		select {
		case <-p.Exited:
		case <-time.After(grace):
		}
	}
}

// Stop kills the program and all that it started, and closes the pipes.
func (p *Process) Stop() {
	p.Kill()
	<-p.Exited
	closeAll(p.Stdin, p.Stdout)
}

func closeAll(files ...*os.File) {
	for _, f := range files {
		_ = f.Close()
	}
}
