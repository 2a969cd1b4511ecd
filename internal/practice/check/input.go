package check

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/sys/seq"
)

// writeInput writes a case to a file for standard input, as the judge does, because fast solutions
// ask for its size. A program that opens a file by name gets a folder of its own, with the case in it.
func (p Program) writeInput(input string) (stdin *os.File, dir string, remove func(), err error) {
	root, err := os.MkdirTemp(p.Scratch.Path(), "case")
	if err != nil {
		return nil, "", nil, err
	}
	dir = p.Dir
	if len(p.inputNames) > 0 {
		dir = filepath.Join(root, strings.Repeat("up/", maxParentDirs))
		for _, name := range p.inputNames {
			_ = writeFile(filepath.Join(dir, name), []byte(input)) // one guessed name may conflict with another
		}
		err = os.MkdirAll(dir, 0o700)
	}
	if err == nil && dir != p.Dir && p.script != "" { // it may look for the file beside itself
		var script []byte
		script, err = os.ReadFile(p.Scratch.Path(p.script))
		if err == nil {
			err = writeFile(filepath.Join(dir, p.script), script)
		}
	}
	stdinPath := filepath.Join(root, "stdin")
	err = cmp.Or(err, writeFile(stdinPath, []byte(input)))
	if err != nil {
		return nil, "", nil, err
	}
	stdin, err = os.Open(stdinPath)
	return stdin, dir, func() {
		_ = stdin.Close()
		_ = os.RemoveAll(root) // if this fails, it is removed with Scratch
	}, err
}

func writeFile(path string, data []byte) error {
	return cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o600))
}

// findInputName tries one case. If p fails it, and does better with the case
// in a file that its source names, it returns a program that gets that file.
func (p Program) findInputName(ctx context.Context, input string, want int) (Program, error) {
	without, err := p.once(ctx, input, want)
	if err != nil || without.Fault == "" {
		return p, err
	}
	moved, names := p.relocatable()
	helps := func(names ...string) bool {
		moved.inputNames = names
		with, err := moved.once(ctx, input, want)
		answered := with.Fault == "" || (with.Fault == WrongAnswer && with.output != "")
		return err == nil && answered && (with.Fault != without.Fault || with.output != without.output)
	}
	// Rule out that the change of folder, or chance, made the difference.
	if !helps(names...) || helps("no-such-input") {
		return p, context.Cause(ctx)
	}
	// helps leaves its argument in moved.inputNames, so the first name that is enough by itself is kept.
	if !slices.ContainsFunc(names, func(name string) bool { return helps(name) }) {
		moved.inputNames = names
	}
	return moved, context.Cause(ctx)
}

// relocatable returns p in a form that runs in any folder, and the names that it may open.
func (p Program) relocatable() (Program, []string) {
	if p.source != "" {
		return p, candidateFileNames(p.source)
	}
	var sources []string
	p.Args = slices.Clone(p.Args)
	for i, arg := range p.Args {
		absolute, err := filepath.Abs(arg)
		info, statErr := os.Stat(arg)
		isFile := err == nil && statErr == nil && info.Mode().IsRegular()
		isOnPath := i == 0 && arg == filepath.Base(arg) // a bare command name is looked up in PATH
		if isFile && !isOnPath {
			source, _ := readSource(arg) // a binary gets only the default names
			p.Args[i] = absolute
			sources = append(sources, source)
		}
	}
	return p, candidateFileNames(strings.Join(sources, "\n"))
}

const (
	maxParentDirs = 3
	maxNames      = 32
)

// candidateFileNames returns the strings in source that could name a file near the program, the likeliest first.
func candidateFileNames(source string) (names []string) {
	literal := regexp.MustCompile("[\"'`]([\\pL\\pN_.\\\\/][\\pL\\pN_ .\\\\/()-]{0,99})[\"'`]")
	literals := seq.Map(literal.FindAllStringSubmatch(source, -1), func(match []string) string { return match[1] })
	for _, name := range append(literals, "input.txt", "dev/stdin") {
		name = strings.ReplaceAll(name, `\\`, "/")
		if strings.Count(name, "/") == 1 {
			name = strings.TrimPrefix(name, "/") // as in __dirname + "/input.txt"
		}
		name = path.Clean(name)
		isLocal := filepath.IsLocal(strings.Repeat("up/", maxParentDirs)+name) && !path.IsAbs(name)
		if base := path.Base(name); isLocal && base != "." && base != ".." {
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
	return names[:min(len(names), maxNames)]
}
