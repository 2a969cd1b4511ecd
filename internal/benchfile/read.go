// Package benchfile reads and writes the Go benchmark format.
//
// Reading has two stages. unwrap.go undoes whatever a CI system, a terminal or a
// mail program did to the output of go test, and parse.go then reads that output.
package benchfile

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/sys/text"
)

// The limits keep the cost of any input in bounds.
const (
	MaxMiB   = 256
	maxLine  = 16 << 20
	maxLines = 2_000_000 // not counting lines that cannot be results or settings
	maxKeys  = 256
	maxValue = 4 << 10 // the length of a setting's value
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
	file, err := parse(lines, name)
	switch {
	case err != nil:
		return nil, err
	case len(file.Results) > 0:
		return file, nil
	case file.Failure != nil:
		return nil, file.Failure
	}
	return nil, fmt.Errorf("%s: no benchmark results", name)
}
