// Package lazy compiles regular expressions on first use.
//
// A compiled expression is many small objects, which every garbage collection must mark. If all
// commands compiled theirs at startup, they would slow a solver that allocates under boardbench run.
package lazy

import (
	"regexp"
	"sync"
	"testing"
)

// Regexp returns a function that returns pattern, compiled. In a test it
// compiles at once, so that a bad pattern cannot go unnoticed.
func Regexp(pattern string) func() *regexp.Regexp {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	if testing.Testing() {
		compiled()
	}
	return compiled
}
