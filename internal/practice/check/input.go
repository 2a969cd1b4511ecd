package check

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/sys/lazy"
)

// layOut puts a case into a file for standard input, as the judge does: fast solutions
// ask for its size. A program that opens a file by name gets a folder of its own, with the case in it.
func (p Program) layOut(input string) (stdin *os.File, dir string, remove func(), err error) {
	root, err := os.MkdirTemp(p.Scratch.Path(), "case")
	if err != nil {
		return nil, "", nil, err
	}
	dir = p.Dir
	if len(p.inputNames) > 0 {
		dir = filepath.Join(root, strings.Repeat("up/", mostParents))
		for _, name := range p.inputNames {
			_ = writeFile(filepath.Join(dir, name), []byte(input)) // one guess may be in the way of another
		}
		err = os.MkdirAll(dir, 0o700)
	}
	if err == nil && dir != p.Dir && p.script != "" { // it may look for the file beside itself
		var script []byte
		if script, err = os.ReadFile(p.Scratch.Path(p.script)); err == nil {
			err = writeFile(filepath.Join(dir, p.script), script)
		}
	}
	if err = cmp.Or(err, writeFile(filepath.Join(root, "stdin"), []byte(input))); err != nil {
		return nil, "", nil, err
	}
	stdin, err = os.Open(filepath.Join(root, "stdin"))
	return stdin, dir, func() {
		_ = stdin.Close()
		_ = os.RemoveAll(root) // or else with all of Scratch
	}, err
}

func writeFile(path string, data []byte) error {
	return cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o600))
}

// findInputName tries one case. If p fails it, and does better with the case
// in a file that its source names, it returns a program that gets that file.
func (p Program) findInputName(ctx context.Context, input string, want int) (Program, error) {
	without, err := p.once(ctx, input, want)
	if err != nil || without.fault == "" {
		return p, err
	}
	moved, names := p.movable()
	helps := func(names ...string) bool {
		moved.inputNames = names
		with, err := moved.once(ctx, input, want)
		answered := with.fault == "" || (with.fault == WrongAnswer && with.output != "")
		return err == nil && answered && (with.fault != without.fault || with.output != without.output)
	}
	// It may be the other folder that helps, or luck.
	if !helps(names...) || helps("no-such-input") {
		return p, context.Cause(ctx)
	}
	if at := slices.IndexFunc(names, func(name string) bool { return helps(name) }); at < 0 {
		moved.inputNames = names
	}
	return moved, context.Cause(ctx)
}

// movable returns p in a form that runs in any folder, and the names that it may open.
func (p Program) movable() (Program, []string) {
	if p.source != "" {
		return p, plainNames(p.source)
	}
	var sources string
	p.Args = slices.Clone(p.Args)
	for i, arg := range p.Args {
		absolute, err := filepath.Abs(arg)
		if info, statErr := os.Stat(arg); err == nil && statErr == nil && info.Mode().IsRegular() && (i > 0 || arg != filepath.Base(arg)) {
			source, _ := readSource(arg) // a binary has only the usual names
			p.Args[i], sources = absolute, sources+source
		}
	}
	return p, plainNames(sources)
}

const (
	mostParents = 3
	mostNames   = 32
)

var literal = lazy.Regexp("[\"'`]([\\pL\\pN_.\\\\/][\\pL\\pN_ .\\\\/()-]{0,99})[\"'`]")

// plainNames returns the strings in source that could name a file near the program, the likeliest first.
func plainNames(source string) (names []string) {
	for _, match := range append(literal().FindAllStringSubmatch(source, -1), []string{1: "input.txt"}, []string{1: "dev/stdin"}) {
		name := strings.ReplaceAll(match[1], `\\`, "/")
		if strings.Count(name, "/") == 1 {
			name = strings.TrimPrefix(name, "/") // as in __dirname + "/input.txt"
		}
		name = path.Clean(name)
		if filepath.IsLocal(strings.Repeat("up/", mostParents)+name) && !path.IsAbs(name) && !slices.Contains([]string{".", ".."}, path.Base(name)) {
			names = append(names, name)
		}
	}
	unlikely := func(name string) int {
		if strings.ContainsAny(name, "./") {
			return 0
		}
		return 1
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(unlikely(a)-unlikely(b), cmp.Compare(a, b)) })
	names = slices.Compact(names)
	return names[:min(len(names), mostNames)]
}
