//go:build unix

package proc

import (
	"os"
	"os/exec"
	"syscall"
)

// setProcessGroup gives cmd a process group, which its children inherit.
func setProcessGroup(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(cmd.SysProcAttr)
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
