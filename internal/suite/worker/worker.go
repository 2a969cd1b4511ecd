// Package worker turns a program that imports it into a worker of package timing, if it is started as one.
//
// What an allocation costs depends on what else the collector has to mark. By the time that main runs, the packages of
// the other commands have made that three times as much as a test binary has, mostly in regular expressions.
// So the worker runs in an init function, before theirs.
//
// Go initialises the first package, by import path, whose imports are done. The solvers wait for package regexp as
// those others do, but most of the others then wait for a library whose path sorts after this module's. So this
// package goes before them, unless it imports something as late, such as testing, runtime/debug or benchfile.
// TestWorkerStartsBeforeOtherCommands checks that.
package worker

import (
	"fmt"
	"os"
	"slices"

	"github.com/boardbench/boardbench/impl/all"
	"github.com/boardbench/boardbench/internal/cli/exit"
	"github.com/boardbench/boardbench/internal/suite/burst"
)

func init() {
	if !slices.Equal(os.Args[1:], []string{burst.WorkerArgument}) {
		return
	}
	// An init function is locked to its thread, which would make every switch to the collector dearer.
	done := make(chan error)
	go func() { done <- burst.Serve(all.Implementations()) }()
	err := <-done
	if err != nil {
		fmt.Fprintln(os.Stderr, "boardbench:", err)
	}
	os.Exit(exit.Code(err))
}
