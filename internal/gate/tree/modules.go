package tree

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"
)

// redirectModules makes the folders that go.mod and go.work files name mean the
// same in the copy as in the user's tree.
func (c *Copy) redirectModules() error {
	return c.Walk(func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && entry.Name() == "testdata":
			return fs.SkipDir
		case entry.Type().IsRegular() && (entry.Name() == "go.mod" || entry.Name() == "go.work"):
			rel, _ := Below(c.Root, filepath.Dir(path))
			return c.redirect(path, filepath.Join(c.source.Root, rel), path)
		}
		return nil
	})
}

// redirect rewrites a go.mod or go.work file whose paths start from home.
func (c *Copy) redirect(from, home, to string) error {
	text, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	syntax, lines := folderLines(from, text)
	var swaps []string
	for _, line := range lines {
		last := &line.Token[len(line.Token)-1]
		written := strings.Trim(*last, "\"`")
		if folder := c.folderFor(written, home, filepath.Dir(to)); folder != written {
			*last = modfile.AutoQuote(folder)
			swaps = append(swaps, "=> "+written+"\n", "=> "+folder+"\n")
		}
	}
	if len(swaps) == 0 && from == to {
		return nil
	}
	if syntax != nil {
		text = modfile.Format(syntax)
	}
	// The go command checks the list of vendored modules against the file.
	list := filepath.Join(filepath.Dir(to), "vendor", "modules.txt")
	if vendored, err := os.ReadFile(list); err == nil {
		if err := ReplaceFile(list, []byte(strings.NewReplacer(swaps...).Replace(string(vendored)))); err != nil {
			return err
		}
	}
	return ReplaceFile(to, text)
}

// folderLines returns the lines that end in a folder. It passes over directives
// that only a later Go knows. A file that does not parse has none, and the go command reports it.
func folderLines(name string, text []byte) (syntax *modfile.FileSyntax, lines []*modfile.Line) {
	file, err := modfile.ParseLax(name, text, nil)
	if err != nil {
		return nil, nil
	}
	add := func(verb string, line *modfile.Line) {
		words := line.Token
		if verb == "use" || verb == "replace" && len(words) > 1 && words[len(words)-2] == "=>" {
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

// folderFor returns what a file in dir must say to mean what written means in home.
func (c *Copy) folderFor(written, home, dir string) string {
	folder := Abs(home, written)
	if rel, ok := Below(c.source.Root, folder); ok && filepath.Join(c.Root, rel) == filepath.Join(dir, written) {
		return written
	}
	folder, _ = c.Counterpart(folder)
	return folder
}

// ReplaceFile writes text to path, even if a read-only file is there.
func ReplaceFile(path string, text []byte) error {
	_ = os.Remove(path) // if it is still there, writing says why
	return os.WriteFile(path, text, 0o666)
}
