// Package impltest checks that an implementation meets the contract of package
// impl, in the manner of testing/fstest.
package impltest

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// Run checks each puzzle that im solves, in subtests, and skips if im is
// unavailable. It covers known hard cases, agreement with the oracle on seeded
// random and property-based cases, batch sizes around a vector's width,
// unchanged inputs, reuse, invalid cases beside valid ones and, best under -race,
// solvers running concurrently. In a module of your own, the whole test is
//
//	func TestConformance(t *testing.T) {
//		impltest.Run(t, impl.Implementation{Name: "mine", NewShark: func() impl.SharkSolver { return solver{} }})
//	}
//
// Each failure is printed on standard output as it is found, also without -v.
// A call of the solver hangs if it has not returned after 8 seconds and then the
// time in which the oracle solves the same batch ten times. Run shows the input and
// skips the remaining checks. The call itself goes on until the process ends.
func Run(t *testing.T, im impl.Implementation) {
	t.Helper()
	run(t, im, hangLimit)
}

func run(t *testing.T, im impl.Implementation, limit time.Duration) {
	t.Helper()
	if err := checkDescription(im); err != nil {
		t.Fatal(err)
	}
	if im.Unavailable != nil {
		t.Skipf("%s is unavailable: %v", im.Name, im.Unavailable)
	}
	hung := false
	for _, c := range checks(im, limit) {
		t.Run(c.name, func(t *testing.T) {
			if hung {
				t.Skip("the solver hangs in an earlier check")
			}
			if err := c.run(); err != nil {
				hung = errors.Is(err, errHang)
				printNow(t, err)
				t.Error(err)
			}
		})
	}
}

// printNow prints the first line of err at once. Without -v, package testing buffers
// a failure until its top-level test ends, and loses it if the process dies first.
func printNow(t *testing.T, err error) {
	if !testing.Verbose() {
		line, _, _ := strings.Cut(err.Error(), "\n")
		fmt.Printf("%s: %s\n", t.Name(), strings.TrimSuffix(line, ":"))
	}
}

// validName matches the names that are safe as one element of a benchmark name or a file name.
var validName = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)

func checkDescription(im impl.Implementation) error {
	switch {
	case !validName.MatchString(im.Name):
		return fmt.Errorf("the name %q must be lower-case letters, digits and underscores", im.Name)
	case im.NewShark == nil && im.NewStacks == nil:
		return errors.New("it solves no puzzle: set NewShark, NewStacks or both")
	}
	return nil
}

// checks puts invalid cases last. They are the likeliest to hang a solver, and a hang
// skips the remaining checks, which would hide wrong answers to the other puzzle.
func checks(im impl.Implementation, limit time.Duration) []check {
	var all []check
	if im.NewShark != nil {
		all = sharkSubject(im, limit).checks()
	}
	if im.NewStacks != nil {
		all = append(all, stacksSubject(im, limit).checks()...)
	}
	valid := seq.Filter(all, func(c check) bool { return !c.hasInvalidCases })
	return append(valid, seq.Filter(all, func(c check) bool { return c.hasInvalidCases })...)
}
