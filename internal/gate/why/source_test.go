package why

import (
	"path/filepath"
	"testing"

	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/tree"
	"github.com/boardbench/boardbench/internal/gate/verdict"
	"github.com/boardbench/boardbench/internal/testenv"
)

// programOf returns a program with one package, example.com/m, made from a txtar archive.
func programOf(t *testing.T, archive string) *program {
	t.Helper()
	root := t.TempDir()
	testenv.WriteArchive(t, root, archive)
	pkg := &build.Package{ImportPath: "example.com/m", Side: &build.Side{Copy: &tree.Copy{Root: root}}}
	return newProgram(pkg, map[string]string{pkg.ImportPath: root, pkg.ImportPath + "_test": root})
}

func TestFunctionAt(t *testing.T) {
	p := programOf(t, `-- a.s --
TEXT ·add(SB), 4, $0
	RET
-- m.go --
package codec

func (r *Reader[T]) Next() {
	func() {}()
}
-- a_test.go --
package codec_test
func helper() {}
`)
	for _, test := range []struct {
		file string
		line int
		want verdict.Place
	}{
		{filepath.Join(p.Side.Root, "m.go"), 4, verdict.Place{Function: "codec.(*Reader).Next", At: "m.go:4"}},
		{"example.com/m@v1.0.0/m.go", 3, verdict.Place{Function: "codec.(*Reader).Next", At: "m.go:3"}},
		{"example.com/m/a.s", 2, verdict.Place{Function: "codec.add", At: "a.s:2"}},
		{"example.com/m/a_test.go", 2, verdict.Place{Function: "codec_test.helper", At: "a_test.go:2"}},
		{"example.com/m/m.go", 1, verdict.Place{}},
		{"runtime/proc.go", 4, verdict.Place{}},
	} {
		var got verdict.Place
		if f := p.functionAt(test.file, test.line); f != nil {
			got = p.place(f, test.line)
		}
		if got != test.want {
			t.Errorf("%s:%d is %v, want %v", test.file, test.line, got, test.want)
		}
	}
}
