package report

import (
	"encoding/xml"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/boardbench/boardbench/internal/testenv"
)

func rows(name string, ns float64) string {
	return strings.Repeat(fmt.Sprintf("Benchmark%s 1 %g ns/op %[2]g ns/case 0 allocs/case\n", name, ns), 6)
}

func write(t *testing.T, files ...string) (dir string) {
	var paths []string
	for i, text := range files {
		paths = append(paths, testenv.Write(t, t.TempDir(), fmt.Sprint(i, ".txt"), text))
	}
	dir = t.TempDir()
	if err := Write(paths, dir, []string{"slow", "fast"}); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestMachinesAreNeverPooled(t *testing.T) {
	machine := func(cpu string, fast float64) string {
		return "cpu: " + cpu + "\n" + rows("Shark/workload=w/impl=slow", 1000) + rows("Shark/workload=w/impl=fast", fast)
	}
	text := testenv.Read(t, filepath.Join(write(t, machine("A", 100)+machine("B", 50), machine("A", 25)), "report.md"))
	if got := fmt.Sprint(regexp.MustCompile(`\d\d\.0×`).FindAllString(text, -1)); got != "[10.0× 20.0× 40.0×]" {
		t.Errorf("the speed-ups are %s", got)
	}
}

func TestAnImplementationKeepsItsColour(t *testing.T) {
	dir := write(t, rows("Shark/workload=a/impl=slow", 9)+rows("Shark/workload=a/impl=mine", 1)+rows("Stacks/workload=b/impl=fast", 1)+rows("Stacks/workload=b/impl=mine", 9))
	colourOf := func(impl, chart string) string {
		return regexp.MustCompile(impl + `</text>\n<rect fill="(#\w+)"`).FindStringSubmatch(testenv.Read(t, filepath.Join(dir, chart)))[1]
	}
	if mine := colourOf("mine", "speedup-shark-a.svg"); mine != colourOf("mine", "speedup-stacks-b.svg") || mine == colourOf("fast", "speedup-stacks-b.svg") {
		t.Error("colours follow the rank")
	}
}

func TestNamesStayTextAndOddFiguresAreSurvived(t *testing.T) {
	const name = `<script>&"x\xff|`
	dir := write(t, "cpu: "+name+"\npkg: "+name+"\n"+rows("Shark/workload=..\\"+name+"/impl="+name, 5)+rows("SharkBatch/workload=w/batch=1/impl="+name, 5)+
		rows(name, 0)+rows("Shark/workload=w/impl=zero", 0)+rows("Shark/workload=w/impl=vast", 1e300)+rows("SharkThreads/workload=w/threads=0/impl=a", 1))
	files, _ := filepath.Glob(filepath.Join(dir, "*"))
	for _, file := range files {
		text := testenv.Read(t, file)
		if strings.Contains(text, "<script") || strings.Contains(text, "NaN") || strings.Contains(text, "Inf") {
			t.Errorf("%s has markup from a name, or a figure that is none", file)
		}
		if err := xml.Unmarshal([]byte(text), new(struct{})); filepath.Ext(file) == ".svg" && err != nil {
			t.Errorf("%s: %v", file, err)
		}
	}
	if len(files) != 5 {
		t.Errorf("got %v, want two pages and three charts", files)
	}
}
