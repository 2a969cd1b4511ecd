//go:build unix

package proc

import (
	"testing"

	"golang.org/x/sys/unix"
)

// Only a process in the session of a terminal can prompt on it.
func TestCommandLeavesTheSessionUnlessItIsKept(t *testing.T) {
	own, _ := unix.Getsid(0)
	for _, keep := range []bool{false, true} {
		cmd := Command(t.Context(), "sleep", "60")
		if keep {
			KeepSession(cmd)
		}
		must(t, cmd.Start())
		pid := cmd.Process.Pid
		session, _ := unix.Getsid(pid)
		group, _ := unix.Getpgid(pid)
		if (session == own) != keep || group != pid {
			t.Errorf("kept: %t: process %d is in group %d and session %d, from %d", keep, pid, group, session, own)
		}
		must(t, cmd.Cancel())
		_ = Wait(cmd) // it reports the signal
	}
}
