package proc

import "syscall"

// dieWithParent is for a parent that is killed outright, and so cannot tidy up.
func dieWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGKILL }
