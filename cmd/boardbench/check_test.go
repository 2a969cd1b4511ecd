package main

import (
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
		{"shark", "testdata/solutions/shark.go", "go", "(d + 1) % 8", "(d + 7) % 8", "turning clockwise"},
		{"shark", "testdata/solutions/shark.rs", "rustc", "sea[at].1 = d;", "", "a turn not kept"},
	} {
		extension := filepath.Ext(test.path)
		t.Run(extension, func(t *testing.T) {
			testenv.Need(t, test.compiler)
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
