package profile

import (
	"regexp"
	"slices"
	"strings"

	"github.com/google/pprof/profile"
)

const (
	modulePrefix = "github.com/boardbench/boardbench/"
	suitePrefix  = modulePrefix + "internal/suite."
	passFunction = suitePrefix + "(*Runner).Pass"
)

// A frame is one call, which may have been inlined.
type frame struct {
	function string
	file     string
	line     int
}

// A stack is a sample's frames, the outermost first.
type stack []frame

func stackOf(sample *profile.Sample) stack {
	var s stack
	for _, location := range sample.Location {
		for _, line := range location.Line {
			s = append(s, frame{line.Function.Name, line.Function.Filename, int(line.Line)})
		}
	}
	if len(s) == 0 {
		return stack{{function: "unknown"}}
	}
	slices.Reverse(s)
	return s
}

// calls reports whether the name of a function on the stack has one of the prefixes.
func (s stack) calls(prefixes ...string) bool {
	return slices.ContainsFunc(s, func(f frame) bool {
		matches := func(prefix string) bool { return strings.HasPrefix(f.function, prefix) }
		return slices.ContainsFunc(prefixes, matches)
	})
}

// innermost returns the innermost frame that matches, or the leaf frame if none does.
func (s stack) innermost(matches func(frame) bool) frame {
	for _, f := range slices.Backward(s) {
		if matches(f) {
			return f
		}
	}
	return s[len(s)-1]
}

func (f frame) inModule() bool { return strings.HasPrefix(f.function, modulePrefix) }

// isKernel reports whether f is this module's assembly. The runtime's assembly, such as memmove, counts as Go.
func (f frame) isKernel() bool { return f.inModule() && strings.HasSuffix(f.file, ".s") }

var (
	typeArguments = regexp.MustCompile(`\[.*\]`)
	variantNumber = regexp.MustCompile(`\d+$`)
)

// name returns the function without its type arguments and its package's folders.
// A kernel's variants, such as expand1 to expand15, share the name "expand*".
func (f frame) name() string {
	name := typeArguments.ReplaceAllString(f.function, "[…]")
	name = name[strings.LastIndex(name, "/")+1:]
	if f.isKernel() {
		return variantNumber.ReplaceAllString(name, "*")
	}
	return name
}
