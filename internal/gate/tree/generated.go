package tree

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
)

// IsAsCopied reports whether path is a file of c that came from outside git and has not been written since.
func (c *Copy) IsAsCopied(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && !info.ModTime().After(c.source.ignoredUntil)
}

// MayBeGenerated returns the ignored path that contains a file of c, if the file is still as in the
// user's tree. Any command that made it there has not been run on this side's files.
func (c *Copy) MayBeGenerated(path string) (name string, ok bool) {
	p, ok := c.copiedPathOf(path)
	return p.String(), ok && !p.isLinkTarget && c.IsAsCopied(path)
}

// RemoveGenerated removes the ignored Go files that say they are generated, except in vendor
// directories. One whose input this side lacks would not be replaced, and could break its build.
func (c *Copy) RemoveGenerated() error {
	return c.Walk(func(path string, _ fs.DirEntry) error {
		if filepath.Ext(path) != ".go" {
			return nil
		}
		if _, ok := c.MayBeGenerated(path); ok && saysItIsGenerated(path) {
			return os.Remove(path)
		}
		return nil
	}, "vendor")
}

func saysItIsGenerated(path string) bool {
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.PackageClauseOnly|parser.ParseComments)
	return err == nil && ast.IsGenerated(file)
}
