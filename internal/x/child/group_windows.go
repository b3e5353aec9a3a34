package child

import (
	"os"
	"os/exec"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Shell returns the command that runs a line in the system's shell.
func Shell(command string) *exec.Cmd {
	cmd := exec.Command("cmd.exe")
	// cmd.exe does not undo Go's quoting of arguments. With /S it strips just the outer quotes.
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /D /S /C "` + command + `"`}
	return cmd
}

// startGroup starts cmd in a job object, and returns the way to kill that job. The job also dies with this process.
func startGroup(cmd *exec.Cmd) (kill func(), err error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	kill = sync.OnceFunc(func() { _ = windows.CloseHandle(job) })
	if err := startIn(job, cmd); err != nil {
		kill()
		return nil, err
	}
	return kill, nil
}

func startIn(job windows.Handle, cmd *exec.Cmd) error {
	limits := new(windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION)
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(limits)), uint32(unsafe.Sizeof(*limits)))
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	handle, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(cmd.Process.Pid))
	if err == nil {
		err = windows.AssignProcessToJobObject(job, handle)
		_ = windows.CloseHandle(handle)
	}
	if err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	return err
}

// askToEnd fails, since Windows has no such signal.
func askToEnd(*os.Process) bool { return false }
