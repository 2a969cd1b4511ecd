package source

import (
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func describe(f File) string {
	text := f.Package
	for _, f := range f.Funcs {
		text += fmt.Sprintf(" %s.%s:%d-%d", f.Receiver, f.Name, f.First, f.Last)
	}
	return text
}

func TestScanInvalidSyntax(t *testing.T) {
	for text, want := range map[string]string{
		"package m\nfunc (l *List[T]) Map[U any](f func(T) U) {\n}\nfunc After() {}": "m *List.Map:2-3 .After:4-4",
		"package m\nfunc A() {\n\tx := f()?\n}\nvar v = func() {}\nfunc (T) B() {}":  "m .A:2-4 T.B:6-6",
		"package m\nfunc Open( {\nfunc Next() {}":                                    "m .Open:2-2 .Next:3-3",
		"package m\n/*\nfunc A() {}\n*/\nvar s = `\nfunc B() {}`\nfunc (":            "m",
	} {
		if file, err := Scan("m.go", []byte(text)); err != nil || describe(file) != want {
			t.Errorf("%q: got %s, %v; want %s", text, describe(file), err, want)
		}
	}
	_, err := Scan("m.go", []byte("package m\n/*\nfunc A() {}"))
	if err == nil || !strings.HasPrefix(err.Error(), "m.go:2") {
		t.Errorf("an unterminated comment gives %v", err)
	}
}

func TestScanAgreesWithGoParser(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(build.Default.GOROOT, "src", "sync", "*", "*.go"))
	more, _ := filepath.Glob("../*/*.go")
	for _, path := range append(paths, more...) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		fset := token.NewFileSet()
		parsed, err := parser.ParseFile(fset, path, text, 0)
		if err != nil {
			t.Fatal(err)
		}
		var want, got []string
		for _, declaration := range parsed.Decls {
			if f, ok := declaration.(*ast.FuncDecl); ok {
				first := fset.Position(f.Pos()).Line
				last := fset.Position(f.End()).Line
				want = append(want, fmt.Sprint(f.Name.Name, f.Recv != nil, f.Body != nil, first, last))
			}
		}
		file, _ := Scan(path, text)
		for _, f := range file.Funcs {
			got = append(got, fmt.Sprint(f.Name, f.Receiver != "", f.HasBody, f.First, f.Last))
		}
		if fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%s:\ngot  %v\nwant %v", path, got, want)
		}
	}
}
