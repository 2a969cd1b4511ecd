//go:build unix

package proc

import (
	"os"
	"os/exec"
	"syscall"
)

// detach gives cmd a session, and so a process group, which its children inherit. A session has
// no terminal, so a prompt for a password fails at once, where it would stop a background group for ever.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	dieWithParent(cmd.SysProcAttr)
}

// KeepSession makes a Command stay in this process's session, in a process group of its own.
// It is for programs that are timed: Linux may share the CPU out by session, and only then by thread.
func KeepSession(cmd *exec.Cmd) {
	cmd.SysProcAttr.Setsid = false
	cmd.SysProcAttr.Setpgid = true
}

func killTree(p *os.Process) error {
	if syscall.Kill(-p.Pid, syscall.SIGKILL) != nil {
		return p.Kill()
	}
	return nil
}

func killOrphans(p *os.Process) {
	_ = syscall.Kill(-p.Pid, syscall.SIGKILL) // fails if there are none
}
