// Package collector describes GOGC values and live heap sizes, and shows what rows cost under them.
package collector

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/heap"
)

// The limits keep a run within the memory of an ordinary machine.
const (
	MaxGOGC     = 10_000
	MaxLiveHeap = 1 << 30
	MaxHeap     = 4 << 30 // live and unreachable objects together
)

// MinCollections is the fewest collections that a row is timed over at once, if it causes any.
const MinCollections = 3

// HasMemoryLimit reports whether GOMEMLIMIT keeps the heap within MaxHeap even with the collector off.
func HasMemoryLimit() bool { return heap.MemoryLimit() <= MaxHeap }

// A GOGC is a percentage, or heap.Off.
type GOGC int

// ParseGOGC parses a value in the syntax of the GOGC environment variable.
func ParseGOGC(text string) (GOGC, error) {
	if strings.EqualFold(text, "off") {
		return heap.Off, nil
	}
	percent, err := strconv.Atoi(text)
	if err != nil || percent < 1 || percent > MaxGOGC {
		return 0, fmt.Errorf("%q is neither off nor a whole percentage from 1 to %d", text, MaxGOGC)
	}
	return GOGC(percent), nil
}

func (g GOGC) String() string {
	if g == heap.Off {
		return "off"
	}
	return strconv.Itoa(int(g))
}

// A Size is a number of bytes.
type Size uint64

// ParseLiveHeap parses a live heap size such as 64MiB.
func ParseLiveHeap(text string) (Size, error) {
	size, err := humanize.ParseBytes(text)
	switch {
	case err != nil:
		return 0, fmt.Errorf("%q is not a size: give 0, or one such as 64MiB", text)
	case size > MaxLiveHeap:
		return 0, fmt.Errorf("%s is over the limit of %s", text, Size(MaxLiveHeap))
	case 0 < size && size < 1<<10:
		return 0, fmt.Errorf("%s is only %d bytes: give a unit, as in 64MiB", text, size)
	}
	return Size(size), nil
}

// String formats s exactly and without a space, so that it can be part of a benchmark name.
func (s Size) String() string {
	if s == 0 {
		return "0"
	}
	units := []string{"B", "KiB", "MiB", "GiB"}
	unit := 0
	for s%1024 == 0 && unit < len(units)-1 {
		s /= 1024
		unit++
	}
	return strconv.FormatUint(uint64(s), 10) + units[unit]
}

// A Setting is the GOGC value and live heap size under which a sample is taken.
type Setting struct {
	GOGC     GOGC
	LiveHeap Size
}

// HeapGoal returns the size to which the heap grows under s. With the collector off, it leaves out what rows allocate.
func (s Setting) HeapGoal() uint64 { return uint64(s.LiveHeap) * uint64(100+max(s.GOGC, 0)) / 100 }

// Check returns an error if the heap would grow too large under s.
func (s Setting) Check() error {
	if s.HeapGoal() > MaxHeap {
		return fmt.Errorf("at GOGC=%s, a live heap of %s grows past the limit of %s", s.GOGC, s.LiveHeap, Size(MaxHeap))
	}
	return nil
}

// Family is the benchmark family of rows measured under a Setting.
const Family = "GC"

// Row returns row with s added to its benchmark name.
func (s Setting) Row(row suite.Row) suite.Row {
	row.Family = Family
	row.Workload.Parameters += fmt.Sprintf("/heap=%s/gogc=%s", s.LiveHeap, s.GOGC)
	return row
}
