package main

import (
	"cmp"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/korean"

	"github.com/boardbench/boardbench/internal/testenv"
)

func runCheck(t *testing.T, puzzleName, path string) (code int, output string) {
	var out strings.Builder
	failureFile := filepath.Join(t.TempDir(), "case")
	args := []string{"check", puzzleName, path, "--count", "5", "--timeout", "20s", "--save", failureFile}
	code = app{stdout: &out, stderr: &out}.run(args)
	return code, out.String()
}

func TestCheckInEachLanguage(t *testing.T) {
	for _, test := range []struct {
		puzzle, path, compiler string
		// Replacing right with wrong in the source must be diagnosed as mistake.
		right, wrong, mistake string
	}{
		{
			"stacks", "../../bench/c/yardstick.c", "cc",
			"height >= 4", "height == 4", "== 4 in place of >= 4",
		},
		{
			"shark", "testdata/solutions/shark.cpp", "c++",
			"step <= 3", "step <= 2", "at most two steps",
		},
		{
			"shark", "testdata/solutions/shark.java", "javac",
			"continue; // 빈 칸", "break;", "stopping at an empty cell",
		},
		{
			"stacks", "testdata/solutions/stacks.py", "python3",
			"range(1, 1001)", "range(1, 1000)", "off by one at turn 1000",
		},
		{
			"stacks", "testdata/solutions/stacks.js", "node",
			"color(r, c) === 1", "color(r, c) === 1 && !bounced", "red ignored after a bounce",
		},
		{
			"shark", "testdata/solutions/shark.go", "go",
			"(d + 1) % 8", "(d + 7) % 8", "turning clockwise",
		},
		{
			"shark", "testdata/solutions/shark.rs", "rustc",
			"sea[at].1 = d;", "", "a turn not kept",
		},
	} {
		extension := filepath.Ext(test.path)
		t.Run(extension, func(t *testing.T) {
			testenv.Slow(t, test.compiler)
			t.Parallel()
			source := testenv.Read(t, test.path)
			if extension == ".c" {
				// The C baseline takes the puzzle as an argument, which check does not pass.
				const wrapper = `int main(void) { return both(2, (char *[]){"", "stacks"}); }`
				source = "#define main both\n" + source + "#undef main\n" + wrapper + "\n"
			}
			// The file has a legacy encoding and a name that needs quoting.
			save := func(source string) string {
				legacy, err := korean.EUCKR.NewEncoder().String(source)
				if err != nil {
					t.Fatal(err)
				}
				return testenv.Write(t, t.TempDir(), "-my 풀이 (1)"+extension, legacy)
			}
			expect := func(source string, wantCode int, wantText string) {
				t.Helper()
				code, out := runCheck(t, test.puzzle, save(source))
				if code != wantCode || !strings.Contains(out, wantText) {
					t.Errorf("got exit %d, want %d and %q in the output:\n%s", code, wantCode, wantText, out)
				}
			}
			expect(source, 0, "Passed")
			expect(strings.Replace(source, test.right, test.wrong, 1), 1, test.mistake)
			expect(source+"\n}(", 2, "compile error")
		})
	}
}

func TestCheckAcceptsCommonSolutionIdioms(t *testing.T) {
	const fileInputNote = "The judge would not allow that"
	read := func(name string) string { return testenv.Read(t, "testdata/solutions/"+name) }
	pythonWithStdin := func(expression string) string {
		return "import io, os, sys\nsys.stdin = " + expression + "\n" + read("stacks.py")
	}
	replaced := func(name, from, to string) string {
		source := read(name)
		if !strings.Contains(source, from) {
			t.Fatalf("%s has no %q", name, from)
		}
		return strings.Replace(source, from, to, 1)
	}
	const stdinOnlyOnJudge = `(System.getProperty("ONLINE_JUDGE") == null || System.getProperty("BOJ") == null` +
		` ? null : System.in)`
	for _, test := range []struct {
		name, puzzle, compiler string
		source                 string
		wantNote               string // part of the note on a solution that reads a file; empty if there is no note
	}{
		{
			name: "size.py", puzzle: "stacks", compiler: "python3",
			source: pythonWithStdin("io.StringIO(os.read(0, os.fstat(0).st_size).decode())"),
		},
		{
			name: "named.py", puzzle: "stacks", compiler: "python3",
			source:   pythonWithStdin("open('../inputs/17837.txt')"),
			wantNote: "from ../inputs/17837.txt,",
		},
		{
			name: "beside.py", puzzle: "stacks", compiler: "python3",
			source:   pythonWithStdin("open(os.path.join(os.path.dirname(__file__), 'input.txt'))"),
			wantNote: "from input.txt,",
		},
		{
			name: "relative.js", puzzle: "stacks", compiler: "node",
			source:   replaced("stacks.js", "/dev/stdin", "dev/stdin"),
			wantNote: "from dev/stdin,",
		},
		{
			name: "modern.cpp", puzzle: "shark", compiler: "c++",
			source: "#include <span>\nstd::span<int> unused;\n" + read("shark.cpp"),
		},
		{
			name: "older.cpp", puzzle: "shark", compiler: "c++",
			source: "int concept;\n" + read("shark.cpp"),
		},
		{
			name: "local.java", puzzle: "shark", compiler: "javac",
			source: replaced("shark.java", "(System.in)", stdinOnlyOnJudge),
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			testenv.Slow(t, test.compiler)
			t.Parallel()
			code, out := runCheck(t, test.puzzle, testenv.Write(t, t.TempDir(), test.name, test.source))
			out = strings.Join(strings.Fields(out), " ") // undo line wrapping
			hasNote := strings.Contains(out, fileInputNote)
			wantText := cmp.Or(test.wantNote, "Passed")
			if code != 0 || hasNote != (test.wantNote != "") || !strings.Contains(out, wantText) {
				t.Errorf("exit %d: %s", code, out)
			}
		})
	}
}

func TestCheckCompilesAHangulClassInAnyLocale(t *testing.T) {
	testenv.Slow(t, "javac")
	t.Setenv("LC_ALL", "C")
	if code, out := runCheck(t, "shark", "testdata/solutions/shark.java"); code != 0 {
		t.Errorf("exit %d: %s", code, out)
	}
}
