package proc

import "syscall"

// dieWithParent has the kernel kill the child when its parent dies, since a killed parent cannot clean up.
func dieWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGKILL }
