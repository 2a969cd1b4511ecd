package probe

import (
	"strconv"
	"strings"
)

// AnchorSymbol is the symbol from whose address the probe learns where a binary was loaded.
const AnchorSymbol = "runtime.testSigtrap"

// Traps are the functions of one binary whose calls are to be logged.
type Traps struct {
	Binary    string
	Anchor    uint64            // the address of AnchorSymbol
	Functions map[uint64]string // by address
	// AllowedAtStart are the functions whose calls do not count before the first benchmark.
	AllowedAtStart map[string]bool
}

// An Activity is what happened while one benchmark ran, excluding its sub-benchmarks.
type Activity struct {
	Benchmark string // or "" outside all benchmarks
	Trap      string // the first function with a trap that was called
	Files     []Access
	Wrote     bool // it wrote a file that other runs can see; set by the runner, not from the log
}

// An Access is a path that a run passed to open or stat, whether or not it exists.
type Access struct {
	Path   string
	Opened bool
}

// ReadLog returns the activities of a watched run in order, and whether its traps could be set.
func ReadLog(log string, traps Traps) (activities []Activity, ready bool) {
	activities = []Activity{{}}
	for entry := range strings.SplitSeq(log, "\x00") {
		last := &activities[len(activities)-1]
		switch kind, subject, _ := strings.Cut(entry, " "); {
		case kind == "ready":
			ready = true
		case kind == "run" && subject == "Main":
			activities = append(activities, Activity{})
		case kind == "run":
			activities = append(activities, Activity{Benchmark: subject})
		case kind == "trap" && last.Trap == "":
			address, _ := strconv.ParseUint(subject, 10, 64)
			if function := traps.Functions[address]; len(activities) > 1 || !traps.AllowedAtStart[function] {
				last.Trap = function
			}
		case kind == "open" || kind == "stat":
			last.Files = append(last.Files, Access{Path: subject, Opened: kind == "open"})
		}
	}
	return activities, ready
}
