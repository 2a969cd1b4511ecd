// Package impltest checks that an implementation keeps the promises of package
// impl, in the manner of testing/fstest.
package impltest

import (
	"errors"
	"fmt"
	"regexp"
	"testing"

	"github.com/boardbench/boardbench/impl"
)

// Run checks each puzzle that im solves, in subtests, and skips if im is
// unavailable. It covers known hard cases, agreement with the oracle on seeded
// random and property-based cases, batch sizes around a vector's width,
// unchanged inputs, reuse, invalid values and, best under -race, solvers
// running side by side. In a module of your own, the whole test is
//
//	func TestConformance(t *testing.T) {
//		impltest.Run(t, impl.Implementation{Name: "mine", NewShark: func() impl.SharkSolver { return solver{} }})
//	}
func Run(t *testing.T, im impl.Implementation) {
	t.Helper()
	if err := checkDescription(im); err != nil {
		t.Fatal(err)
	}
	if im.Unavailable != nil {
		t.Skipf("%s is unavailable: %v", im.Name, im.Unavailable)
	}
	for _, c := range checks(im) {
		t.Run(c.name, func(t *testing.T) {
			if err := c.guarded(); err != nil {
				t.Error(err)
			}
		})
	}
}

// validName is what stays one part of a benchmark's name and of a file's.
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

func checks(im impl.Implementation) []check {
	var all []check
	if im.NewShark != nil {
		all = append(all, sharkSubject(im).checks()...)
	}
	if im.NewStacks != nil {
		all = append(all, stacksSubject(im).checks()...)
	}
	return all
}
