package main

import (
	"cmp"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/korean"

	"github.com/boardbench/boardbench/internal/testenv"
)

func runCheck(t *testing.T, name, source string) (code int, output string) {
	var out strings.Builder
	code = app{stdout: &out, stderr: &out}.run([]string{"check", name, source, "--count", "5", "--timeout", "20s", "--save", filepath.Join(t.TempDir(), "case")})
	return code, out.String()
}

func TestCheckInEachLanguage(t *testing.T) {
	for _, test := range []struct {
		puzzle, path, compiler string
		right, wrong, mistake  string
	}{
		{"stacks", "../../bench/c/yardstick.c", "cc", "height >= 4", "height == 4", "== 4 in place of >= 4"},
		{"shark", "testdata/solutions/shark.cpp", "c++", "step <= 3", "step <= 2", "at most two steps"},
		{"shark", "testdata/solutions/shark.java", "javac", "continue; // 빈 칸", "break;", "stopping at an empty cell"},
		{"stacks", "testdata/solutions/stacks.py", "python3", "range(1, 1001)", "range(1, 1000)", "off by one at turn 1000"},
		{"stacks", "testdata/solutions/stacks.js", "node", "color(r, c) === 1", "color(r, c) === 1 && !bounced", "red ignored after a bounce"},
		{"shark", "testdata/solutions/shark.go", "go", "(d + 1) % 8", "(d + 7) % 8", "turning clockwise"},
		{"shark", "testdata/solutions/shark.rs", "rustc", "sea[at].1 = d;", "", "a turn not kept"},
	} {
		extension := filepath.Ext(test.path)
		t.Run(extension, func(t *testing.T) {
			testenv.Slow(t, test.compiler)
			t.Parallel()
			source := testenv.Read(t, test.path)
			if extension == ".c" { // the baseline takes its puzzle as an argument
				source = "#define main both\n" + source + "#undef main\nint main(void) { return both(2, (char *[]){\"\", \"stacks\"}); }\n"
			}
			save := func(source string) string {
				legacy, err := korean.EUCKR.NewEncoder().String(source)
				if err != nil {
					t.Fatal(err)
				}
				return testenv.Write(t, t.TempDir(), "-my 풀이 (1)"+extension, legacy)
			}
			if code, out := runCheck(t, test.puzzle, save(source)); code != 0 || !strings.Contains(out, "Passed") {
				t.Errorf("the right solution: exit %d\n%s", code, out)
			}
			if code, out := runCheck(t, test.puzzle, save(strings.Replace(source, test.right, test.wrong, 1))); code != 1 || !strings.Contains(out, test.mistake) {
				t.Errorf("%s: exit %d\n%s", test.mistake, code, out)
			}
			if code, out := runCheck(t, test.puzzle, save(source+"\n}(")); code != 2 || !strings.Contains(out, "compile error") {
				t.Errorf("a syntax error: exit %d\n%s", code, out)
			}
		})
	}
}

func TestCheckPassesSolutionsAsPeopleKeepThem(t *testing.T) {
	const note = "The judge would not allow that"
	python := func(start string) string {
		return "import io, os, sys\n" + start + "\n" + testenv.Read(t, "testdata/solutions/stacks.py")
	}
	changed := func(name, from, to string) string {
		source := testenv.Read(t, "testdata/solutions/"+name)
		if !strings.Contains(source, from) {
			t.Fatalf("%s has no %q", name, from)
		}
		return strings.Replace(source, from, to, 1)
	}
	for _, test := range []struct{ name, puzzle, compiler, source, says string }{
		{"size.py", "stacks", "python3", python("sys.stdin = io.StringIO(os.read(0, os.fstat(0).st_size).decode())"), ""},
		{"named.py", "stacks", "python3", python("sys.stdin = open('../inputs/17837.txt')"), "from ../inputs/17837.txt,"},
		{"beside.py", "stacks", "python3", python("sys.stdin = open(os.path.join(os.path.dirname(__file__), 'input.txt'))"), "from input.txt,"},
		{"relative.js", "stacks", "node", changed("stacks.js", "/dev/stdin", "dev/stdin"), "from dev/stdin,"},
		{"modern.cpp", "shark", "c++", "#include <span>\nstd::span<int> unused;\n" + testenv.Read(t, "testdata/solutions/shark.cpp"), ""},
		{"older.cpp", "shark", "c++", "int concept;\n" + testenv.Read(t, "testdata/solutions/shark.cpp"), ""},
		{"local.java", "shark", "javac", changed("shark.java", "(System.in)", `(System.getProperty("ONLINE_JUDGE") == null || System.getProperty("BOJ") == null ? null : System.in)`), ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			testenv.Slow(t, test.compiler)
			t.Parallel()
			code, out := runCheck(t, test.puzzle, testenv.Write(t, t.TempDir(), test.name, test.source))
			out = strings.Join(strings.Fields(out), " ")
			if code != 0 || strings.Contains(out, note) != (test.says != "") || !strings.Contains(out, cmp.Or(test.says, "Passed")) {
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
