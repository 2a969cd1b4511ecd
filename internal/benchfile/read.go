// Package benchfile reads and writes the Go benchmark format.
//
// Reading has three stages. unwrap.go undoes whatever a CI system, a terminal or a mail program did to the
// output of go test, clean.go picks out its results and settings, and parse.go has benchfmt read those.
package benchfile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/sys/text"
)

// The limits keep the cost of any input in bounds.
const (
	MaxMiB     = 256
	maxLine    = 16 << 20
	maxLines   = 2_000_000 // not counting lines that cannot be results or settings
	maxEvents  = 4_000_000 // more than go test -json can fit in MaxMiB
	maxKeys    = 256
	maxSetting = 4 << 10 // a longer line is not a setting

	maxWarnings = 5 // a last one counts the rest
)

// StdinName is what messages call standard input.
const StdinName = "<stdin>"

// RunFailed is the part of a File's Failure that comes between its position and the line that it quotes.
const RunFailed = "the run failed"

// A File is a saved run.
type File struct {
	Name     string
	Results  []*benchfmt.Result
	Units    map[string]Unit
	Warnings []string // about values that could not be read
	Failure  error    // the first sign that the run failed

	HasEnd bool // some package's run ends with a status line, such as PASS
	// UnendedLine is the last line of the first run that has no status line, or 0.
	// The run was cut off, unless the file is an excerpt or go test did not write it.
	UnendedLine int
	// CutOffIn is the name of a benchmark that the file ends in the middle of, or "".
	CutOffIn string

	dropped int // values that could not be read
}

// ReadFile is Read for a path, or for stdin if the path is "-".
func ReadFile(path string, stdin io.Reader) (*File, error) {
	if path == "-" {
		return Read(stdin, StdinName)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return Read(f, path)
}

// ReadFiles reads each of paths, of which one may be "-".
func ReadFiles(paths []string, stdin io.Reader) (files []*File, err error) {
	for i, path := range paths {
		if path == "-" && slices.Contains(paths[:i], path) {
			return nil, errors.New("standard input can be only one of the files")
		}
		file, err := ReadFile(path, stdin)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

// Read returns the run in r, which messages call name. It has at least one result.
func Read(r io.Reader, name string) (*File, error) {
	saved, err := text.ReadAll(r, name, MaxMiB)
	if err != nil {
		return nil, err
	}
	lines, err := unwrap(string(saved), name)
	if err != nil {
		return nil, err
	}
	file := &File{Name: name, Units: map[string]Unit{}}
	if lines, err = file.clean(lines); err != nil {
		return nil, err
	}
	if err := file.parse(lines); err != nil {
		return nil, err
	}
	if more := file.dropped - maxWarnings; more > 0 {
		summary := fmt.Sprintf("%s: %d more values are left out for such reasons.", name, more)
		file.Warnings = append(file.Warnings, summary)
	}
	if len(file.Results) == 0 {
		return nil, cmp.Or(file.Failure, fmt.Errorf("%s: no benchmark results", name))
	}
	return file, nil
}

func (f *File) warn(at line, format string, args ...any) {
	f.dropped++
	if f.dropped <= maxWarnings {
		cause := fmt.Sprintf(format, args...)
		f.Warnings = append(f.Warnings, fmt.Sprintf("%s:%d: %s, so that is left out.", f.Name, at.number, cause))
	}
}

// dropValue warns of a damaged value in a result. If the file ends there, it was cut off.
func (f *File) dropValue(result line, format string, args ...any) {
	f.warn(result, format, args...)
	if result.unterminated {
		f.CutOffIn = strings.Fields(result.text)[0]
	}
}
