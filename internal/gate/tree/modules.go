package tree

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"
)

// redirectModules rewrites the directories named in go.mod and go.work files, so
// that they refer to the same modules in the copy as in the user's tree.
func (c *Copy) redirectModules() error {
	return c.Walk(func(path string, entry fs.DirEntry) error {
		if !entry.Type().IsRegular() || entry.Name() != "go.mod" && entry.Name() != "go.work" {
			return nil
		}
		rel, _ := Below(c.Root, filepath.Dir(path))
		return c.redirectModFile(path, filepath.Join(c.source.Root, rel), path)
	}, "testdata")
}

// redirectModFile reads the go.mod or go.work file from, whose paths are relative
// to baseDir, and writes it to the file to with those paths redirected.
func (c *Copy) redirectModFile(from, baseDir, to string) error {
	text, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	syntax, lines := directoryLines(from, text)
	var replacements []string // pairs of old and new text
	for _, line := range lines {
		last := &line.Token[len(line.Token)-1]
		written := strings.Trim(*last, "\"`")
		if dir := c.redirectedDir(written, baseDir, filepath.Dir(to)); dir != written {
			*last = modfile.AutoQuote(dir)
			replacements = append(replacements, "=> "+written+"\n", "=> "+dir+"\n")
		}
	}
	if len(replacements) == 0 && from == to {
		return nil
	}
	if syntax != nil {
		text = modfile.Format(syntax)
	}
	// The go command requires vendor/modules.txt to agree with the file.
	list := filepath.Join(filepath.Dir(to), "vendor", "modules.txt")
	if vendored, err := os.ReadFile(list); err == nil {
		updated := strings.NewReplacer(replacements...).Replace(string(vendored))
		if err := ReplaceFile(list, []byte(updated)); err != nil {
			return err
		}
	}
	return ReplaceFile(to, text)
}

// directoryLines returns the use and replace lines that end in a directory. It
// tolerates directives from later Go versions. For a file that does not parse it
// returns nothing, and leaves the go command to report the error.
func directoryLines(name string, text []byte) (syntax *modfile.FileSyntax, lines []*modfile.Line) {
	file, err := modfile.ParseLax(name, text, nil)
	if err != nil {
		return nil, nil
	}
	add := func(verb string, line *modfile.Line) {
		words := line.Token
		replacesWithDir := verb == "replace" && len(words) > 1 && words[len(words)-2] == "=>"
		if verb == "use" || replacesWithDir {
			lines = append(lines, line)
		}
	}
	for _, statement := range file.Syntax.Stmt {
		switch s := statement.(type) {
		case *modfile.Line:
			add(s.Token[0], s)
		case *modfile.LineBlock:
			for _, line := range s.Line {
				add(s.Token[0], line)
			}
		}
	}
	return file.Syntax, lines
}

// redirectedDir returns the path that a file in newDir needs in place of written,
// which is relative to baseDir. A relative path that still works is kept.
func (c *Copy) redirectedDir(written, baseDir, newDir string) string {
	original := Abs(baseDir, written)
	rel, inTree := Below(c.source.Root, original)
	if inTree && filepath.Join(c.Root, rel) == filepath.Join(newDir, written) {
		return written
	}
	counterpart, _ := c.Counterpart(original)
	return counterpart
}

// ReplaceFile writes text to path, even if a read-only file is there.
func ReplaceFile(path string, text []byte) error {
	_ = os.Remove(path) // if this fails, WriteFile reports the problem
	return os.WriteFile(path, text, 0o666)
}
