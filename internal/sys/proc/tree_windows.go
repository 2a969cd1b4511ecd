package proc

import (
	"os"
	"os/exec"
	"strconv"
)

func detach(*exec.Cmd) {}

// KeepSession does nothing: a Command keeps its session on Windows.
func KeepSession(*exec.Cmd) {}

func killTree(p *os.Process) error {
	if exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(p.Pid)).Run() != nil {
		return p.Kill()
	}
	return nil
}

// killOrphans does nothing: Windows cannot find a process's descendants once it has exited.
func killOrphans(*os.Process) {}
