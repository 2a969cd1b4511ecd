// Package collector measures rows under settings of the garbage collector, and beside a live heap.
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
	MostGOGC     = 10_000
	MostLiveHeap = 1 << 30
	mostHeap     = 4 << 30 // garbage included
)

// A GOGC is a percentage, or heap.Off.
type GOGC int

// ParseGOGC reads a value as the runtime's variable has it.
func ParseGOGC(text string) (GOGC, error) {
	if strings.EqualFold(text, "off") {
		return heap.Off, nil
	}
	percent, err := strconv.Atoi(text)
	if err != nil || percent < 1 || percent > MostGOGC {
		return 0, fmt.Errorf("%q is neither off nor a whole percentage from 1 to %d", text, MostGOGC)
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

// ParseLiveHeap reads a size such as 64MiB.
func ParseLiveHeap(text string) (Size, error) {
	size, err := humanize.ParseBytes(text)
	switch {
	case err != nil:
		return 0, fmt.Errorf("%q is no size: give 0, or one such as 64MiB", text)
	case size > MostLiveHeap:
		return 0, fmt.Errorf("%s is over the limit of %s", text, Size(MostLiveHeap))
	case 0 < size && size < 1<<10:
		return 0, fmt.Errorf("%s is only %d bytes: give a unit, as in 64MiB", text, size)
	}
	return Size(size), nil
}

// String is exact, and has no space, so that it can be part of a benchmark's name.
func (s Size) String() string {
	if s == 0 {
		return "0"
	}
	unit := 0
	for ; s%1024 == 0 && unit < 3; s /= 1024 {
		unit++
	}
	return strconv.FormatUint(uint64(s), 10) + []string{"B", "KiB", "MiB", "GiB"}[unit]
}

// A Setting is the conditions of a sample.
type Setting struct {
	GOGC     GOGC
	LiveHeap Size
}

// Check says why s needs too much memory, if it does.
func (s Setting) Check() error {
	if s.GOGC != heap.Off && uint64(s.LiveHeap)*uint64(100+s.GOGC)/100 > mostHeap {
		return fmt.Errorf("at GOGC=%s, a live heap of %s grows past the limit of %s", s.GOGC, s.LiveHeap, Size(mostHeap))
	}
	return nil
}

// Family is that of the benchmarks under a Setting.
const Family = "GC"

// Row returns row as it is named under s.
func (s Setting) Row(row suite.Row) suite.Row {
	row.Family = Family
	row.Workload.Parameters += fmt.Sprintf("/heap=%s/gogc=%s", s.LiveHeap, s.GOGC)
	return row
}
