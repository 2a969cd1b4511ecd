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
	return filepath.WalkDir(c.Root, func(path string, entry fs.DirEntry, err error) error {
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

// folderLines returns the lines that end in a folder. A file that does not
// parse has none, and the go command reports it.
func folderLines(name string, text []byte) (syntax *modfile.FileSyntax, lines []*modfile.Line) {
	var replacements []*modfile.Replace
	if mod, err := modfile.Parse(name, text, nil); err == nil {
		syntax, replacements = mod.Syntax, mod.Replace
	} else if work, err := modfile.ParseWork(name, text, nil); err == nil {
		syntax, replacements = work.Syntax, work.Replace
		for _, use := range work.Use {
			lines = append(lines, use.Syntax)
		}
	}
	for _, r := range replacements {
		if r.New.Version == "" {
			lines = append(lines, r.Syntax)
		}
	}
	return syntax, lines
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
