// Package benchfile reads and writes the Go benchmark format with x/perf,
// closing the gaps through which benchfmt would lose or misread results.
package benchfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"regexp"
	"strings"

	"golang.org/x/perf/benchfmt"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxLine = 16 << 20

// ErrNoResults is the cause of the error for text without a single result.
var ErrNoResults = errors.New("no benchmark results")

// ReadFile is Read for a file.
func ReadFile(path string) ([]*benchfmt.Result, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return Read(f, path)
}

// Read returns the results in r, which errors call name. It takes any line
// ending, UTF-16, and the chatter of go test -v. A failure, a damaged result
// line and a lack of results are errors.
func Read(r io.Reader, name string) ([]*benchfmt.Result, error) {
	text, err := sift(r, name)
	if err != nil {
		return nil, err
	}
	var results []*benchfmt.Result
	reader := benchfmt.NewReader(text, name)
	for reader.Scan() {
		switch record := reader.Result().(type) {
		case *benchfmt.SyntaxError:
			return nil, record
		case *benchfmt.Result:
			for _, v := range record.Values {
				if math.IsNaN(v.Value) || math.IsInf(v.Value, 0) || v.Value < 0 && strings.HasPrefix(v.Unit, "sec/") {
					_, line := record.Pos()
					return nil, fmt.Errorf("%s:%d: %v is not a measurement", name, line, v.Value)
				}
			}
			results = append(results, record.Clone())
		}
	}
	if err := reader.Err(); err != nil {
		return nil, err
	}
	if len(results) == 0 {
		return nil, fmt.Errorf("%s: %w", name, ErrNoResults)
	}
	return results, nil
}

var (
	failure = regexp.MustCompile(`^(--- FAIL|FAIL(\s|$)|panic: |fatal error: )|^Benchmark\S*\s+(--- FAIL|panic: )`)
	config  = regexp.MustCompile(`^[a-z][^\sA-Z:]*:(\s|$)`)

	// go test prints a name, runs the benchmark and then prints its figures,
	// so whatever the benchmark prints lands between the two, or before the name.
	nameOnly    = regexp.MustCompile(`^(Benchmark\S*) *\t`)
	figuresOnly = regexp.MustCompile(`^\d+\t *[\d.]+ \S+`)
	wholeResult = regexp.MustCompile(`Benchmark\S*\s+\d+\s+\S+ \S+/op(\s|$)`)
	resultStart = regexp.MustCompile(`^Benchmark[^a-z\s]\S*\s+\d+(\s+[-+.\d]|\s+(NaN|Inf)|\s*$)|^Benchmark\S*\s.*\sns/op`)
)

// sift keeps the configuration and result lines of r, and blanks the others so that line numbers hold.
func sift(r io.Reader, name string) (io.Reader, error) {
	var kept bytes.Buffer
	lines := bufio.NewScanner(Decoded(r))
	lines.Buffer(nil, maxLine)
	lines.Split(splitLines)
	pending := ""
	number := 1
	for ; lines.Scan(); number++ {
		line := strings.TrimLeft(lines.Text(), "\ufeff ")
		keep := ""
		switch at := wholeResult.FindStringIndex(line); {
		case strings.ContainsRune(line, 0):
			return nil, fmt.Errorf("%s:%d: this is not a text file", name, number)
		case failure.MatchString(line):
			return nil, fmt.Errorf("%s:%d: the run failed: %.100s", name, number, strings.TrimSpace(line))
		case at != nil:
			keep, pending = line[at[0]:], ""
		case resultStart.MatchString(line):
			keep, pending = line, ""
		case nameOnly.MatchString(line):
			pending = nameOnly.FindStringSubmatch(line)[1]
		case pending != "" && figuresOnly.MatchString(line):
			keep, pending = pending+" "+line, ""
		case pending == "" && config.MatchString(line) && len(line) < bufio.MaxScanTokenSize/2:
			keep = strings.TrimSpace(line)
		}
		kept.WriteString(keep + "\n")
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return nil, fmt.Errorf("%s:%d: the line is longer than the limit of %d MiB", name, number, maxLine>>20)
	}
	return &kept, lines.Err()
}

// splitLines is bufio.ScanLines for lines that may also end in a lone CR.
func splitLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	if end := bytes.IndexAny(data, "\r\n"); end >= 0 && data[end] == '\r' && end+1 < len(data) && data[end+1] != '\n' {
		return end + 1, data[:end], nil
	}
	return bufio.ScanLines(data, atEOF)
}

// Decoded drops a byte order mark, and turns UTF-16, as PowerShell writes it, into UTF-8.
func Decoded(r io.Reader) io.Reader {
	buffered := bufio.NewReader(r)
	var fallback transform.Transformer = transform.Nop
	if start, _ := buffered.Peek(2); len(start) == 2 && start[0] != 0 && start[1] == 0 {
		fallback = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	}
	return transform.NewReader(buffered, unicode.BOMOverride(fallback))
}

// IsResult reports whether line ends in a whole result, whatever was printed before it.
func IsResult(line []byte) bool { return wholeResult.Match(line) }
