package report

import (
	"encoding/xml"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/sys/atomicfile"
	"github.com/boardbench/boardbench/internal/testenv"
)

// rows returns six samples of a benchmark, enough for an interval.
func rows(name string, ns float64) string {
	return strings.Repeat(fmt.Sprintf("Benchmark%s 1 %g ns/op %[2]g ns/case 0 allocs/case\n", name, ns), 6)
}

// write makes a report from benchmark files with the given contents.
func write(t *testing.T, files ...string) (dir string) {
	var runs []*benchfile.File
	for i, text := range files {
		run, err := benchfile.Read(strings.NewReader(text), fmt.Sprint(i, ".txt"))
		if err != nil {
			t.Fatal(err)
		}
		runs = append(runs, run)
	}
	dir = t.TempDir()
	made, err := Make(runs, nil, dir, []impl.Implementation{{Name: "slow"}, {Name: "fast", Idea: "the quick one"}})
	if err == nil {
		err = atomicfile.WriteAll(made...)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func wantIn(t *testing.T, dir string, phrases ...string) {
	t.Helper()
	text := testenv.Read(t, filepath.Join(dir, "report.md"))
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("the report lacks %q:\n%s", phrase, text)
		}
	}
}

func TestFindingsComeFromTheData(t *testing.T) {
	text := withUnits(rows("Shark/workload=a/impl=slow", 900), "7 allocs/case") +
		rows("Shark/workload=a/impl=fast", 9) +
		rows("Shark/workload=a/impl=avx2", 9.1) +
		rows("Stacks/workload=b/impl=slow", 900) +
		rows("Stacks/workload=b/impl=fast", 90) +
		rows("SharkSteps/workload=a/step=deep", 900) +
		rows("SharkSteps/workload=a/step=flat", 300)
	for batch, ns := range map[int]float64{1: 50, 2: 200, 8: 99, 32: 10} {
		name := fmt.Sprint("SharkBatch/workload=a/batch=", batch)
		text += rows(name+"/impl=avx2", ns) + rows(name+"/impl=fast", 100)
	}
	wantIn(t, write(t, text),
		"**fast is the fastest on 1 of 2 workloads, and tied for first on 1.**",
		"| fast | the quick one | 10.0–100× |\n| avx2 | not part of this binary | 98.9× |\n",
		"On shark/a, fast takes 9.00 ns a case, which is 100× as fast as slow.",
		"with more cases in a call, fast overtakes avx2 at 2 and avx2 overtakes fast at 32.",
		"Nothing but slow allocates.",
		`"flat" is 3.00× as fast as "deep"`,
		"ladder-shark-a.svg",
		"≈ fast",
		"--pair impl=fast,avx2")
}

func TestABuildVariantIsSummarisedInOneSentence(t *testing.T) {
	build := func(slow, fast float64) string {
		return rows("Shark/workload=a/impl=slow", slow) + rows("Shark/workload=a/impl=fast", fast)
	}
	const margin = " of 2 rows by more than noise and link order explain"
	plain := build(1000, 100)
	wantIn(t, write(t, plain+"variant: pgo\n"+build(1010, 99)),
		"## Does the build matter?\n\nIt changes 0"+margin+".\n", "| slow+pgo | 1.01 µs | 0.990× |")
	wantIn(t, write(t, plain+"variant: debug\n"+build(2000, 400)),
		"It changes 2"+margin+": fast+debug on shark/a (0.250×), slow+debug on shark/a (0.500×).")
	if text := testenv.Read(t, filepath.Join(write(t, plain), "report.md")); strings.Contains(text, "build") {
		t.Errorf("a report without variants has a section on them:\n%s", text)
	}
}

func TestTheFirstRowReplacesAMissingBaseline(t *testing.T) {
	text := rows("Shark/workload=a/impl=first", 20) + rows("Shark/workload=a/impl=slowest", 80)
	wantIn(t, write(t, text), "first takes 20.0 ns a case, and nothing is faster", "| vs first |", "0.250×")
}

func TestSettingsAreNeverPooled(t *testing.T) {
	text := "mode: a\n" + rows("Sum", 10) + "mode: b\n" + rows("Sum", 30) + "panic: x\n"
	wantIn(t, write(t, text),
		"mode=a", "| Sum | 10.0 ns",
		"mode=b", "| Sum | 30.0 ns", "30.0\u00a0ns/case",
		"> 0.txt:15: the run failed")
}

// widestPage returns a report with the widest tables and the closest lines that the suite gives.
func widestPage(t *testing.T) string {
	text := rows("SharkSingle/workload=live/with=a-name-that-is-longer-than-a-phone-is-wide/impl=structs", 8000)
	for _, impl := range []string{"structs", "arena", "bitpack", "memo", "avx2", "hybrid", "another"} {
		text += "BenchmarkSharkLatency/workload=w/impl=" + impl +
			" 1 1234 p50-ns 2345 p90-ns 34567 p99-ns 456789 p99.9-ns 567890 max-ns\n"
	}
	return testenv.Read(t, filepath.Join(write(t, text), "index.html"))
}

const countClipped = `page.document.querySelectorAll("details").forEach(d => { d.open = true; });
	const cut = selector =>
		[...page.document.querySelectorAll(selector)].filter(box => box.scrollWidth > box.clientWidth).length;
	const isBroken = word => {
		const range = page.document.createRange();
		range.setStart(word.node, word.index);
		range.setEnd(word.node, word.index + word[0].length);
		return new Set([...range.getClientRects()].map(box => box.top)).size > 1;
	};
	const words = [...page.document.querySelectorAll("td:not(.long, :empty)")].flatMap(cell =>
		[...cell.textContent.matchAll(/\w+/g)].map(word => Object.assign(word, { node: cell.firstChild })));
	return cut(".scroll, .card") + " cards, " + words.filter(isBroken).length + " words and " + cut("html") + " pages";`

func TestTheRecordedReportIsShortAndOpensWithTheAnswer(t *testing.T) {
	recorded := testenv.Read(t, filepath.Join(testenv.Root(t), "results", "report", "index.html"))
	const script = `const screens = selector =>
			page.document.querySelector(selector).getBoundingClientRect().bottom / 800;
		return [screens("header") <= 1, screens("body") <= 8].join();`
	if got := testenv.Browse(t, recorded, 1280, script); got != "true,true" {
		t.Errorf("the summary fits one screen, and the page eight: %s", got)
	}
}

func TestASectionShowsOneChartAndFoldsTheRest(t *testing.T) {
	text := rows("Shark/workload=a/impl=slow", 9) + rows("Shark/workload=live/impl=slow", 8)
	wantIn(t, write(t, text), "1. [How much faster is each implementation?](#how-much-faster-is-each-implementation)\n",
		"(speedup-shark-live.svg)\n\n<details><summary>All the figures</summary>\n\n### shark/live\n\n| impl |")
}

func TestNothingIsCutOffInABrowser(t *testing.T) {
	recorded := testenv.Read(t, filepath.Join(testenv.Root(t), "results", "report", "index.html"))
	for name, page := range map[string]string{"widest": widestPage(t), "recorded": recorded} {
		for _, width := range []int{360, 1280} {
			if got := testenv.Browse(t, page, width, countClipped); got != "0 cards, 0 words and 0 pages" {
				t.Errorf("at %d px, the %s report cuts off %s", width, name, got)
			}
		}
	}
}

func TestPointsAlignWithTheirTicks(t *testing.T) {
	var text string
	for _, batch := range []string{"1", "2", "4"} {
		for _, impl := range []string{"a", "b", "c"} {
			text += rows("SharkBatch/workload=w/batch="+batch+"/impl="+impl, 100)
		}
	}
	svg := testenv.Read(t, filepath.Join(write(t, text), "batch-shark-w.svg"))
	tick := regexp.MustCompile(`<text x="([\d.]+)"[^>]*"middle"[^>]*>2<`).FindStringSubmatch(svg)[1]
	if got := strings.Count(svg, `stroke-width="1.4"`) - 3; got != 9 {
		t.Fatalf("there are %d points outside the legend", got)
	}
	if got := len(regexp.MustCompile(`class="marker"[^>]* d="M`+tick+` `).FindAllString(svg, -1)); got != 3 {
		t.Errorf("%d of 3 equal points align with their tick", got)
	}
}

func TestASlowerStepIsDrawnAsALoss(t *testing.T) {
	step := func(name string, ns float64) string { return rows("SharkSteps/workload=live/step="+name, ns) }
	dir := write(t, step("deep", 900)+step("flat", 300)+step("undo", 600)+step("bytes", 200)+step("arena", 200.6))
	wantIn(t, dir,
		"| ↳ undo | 600 ns | 0.500× | flat |",
		"| bytes | 200 ns | 1.50× | flat |",
		"| arena | 201 ns | 0.997× | bytes |")
	svg := testenv.Read(t, filepath.Join(dir, "ladder-shark-live.svg"))
	if !strings.Contains(svg, "undo</text>\n<path class=\"loss\"") || strings.Count(svg, `"loss"`) != 1 ||
		!strings.Contains(svg, ">0.500× flat<") {
		t.Errorf("undo alone should be drawn as a loss:\n%s", svg)
	}
}

func withUnits(text, units string) string { return strings.ReplaceAll(text, "0 allocs/case", units) }

func TestFindingsOnMemoizingAndMemory(t *testing.T) {
	text := rows("Shark/workload=live/impl=bitpack", 100) +
		withUnits(rows("Shark/workload=live/impl=memo", 110), "0.0001 hits/lookup 81920 held-B 81920 peak-B") +
		rows("Stacks/workload=endless/impl=bitpack", 300) +
		withUnits(rows("Stacks/workload=endless/impl=memo", 100), "0.01 hits/lookup") +
		withUnits(rows("SharkGC/workload=live/heap=0/gogc=100/impl=slow", 1000),
			"80 allocs/case 0.001 GCs/case 100 GC-ns/case") +
		withUnits(rows("SharkGC/workload=live/heap=1GiB/gogc=100/impl=slow", 2000),
			"80 allocs/case 0.00001 GCs/case 900 GC-ns/case") +
		rows("StacksSteps/workload=endless/step=nibbles", 300) +
		rows("StacksSteps/workload=endless/step=cycles", 120) +
		rows("StacksSteps/workload=endless/step=memo", 100) +
		rows("StacksSize/workload=mixed/size=4/impl=a", 10) +
		rows("StacksSize/workload=mixed/size=4/impl=b", 20) +
		rows("StacksSize/workload=mixed/size=8/impl=a", 40) +
		rows("StacksSize/workload=mixed/size=8/impl=b", 30)
	wantIn(t, write(t, text),
		"shark is a backtracking search",
		"| shark/live | 2048 | random",
		"memo runs stacks/endless 3.00× as fast as bitpack.",
		"cycle detection without a table is 2.50× as fast as bitpack, and memo 1.20× as fast as that.",
		"memo holds the most between calls (80.0 KiB)",
		"slow on shark/live is 10% at GOGC=100, and 45% at GOGC=100, 1GiB live.",
		"gc-slow-on-shark-live.svg",
		"held-shark-live.svg",
		"b overtakes a at 8")
}

func TestMachinesAreNeverPooled(t *testing.T) {
	machine := func(cpu string, fast float64) string {
		return "cpu: " + cpu + "\n" +
			rows("Shark/workload=w/impl=slow", 1000) +
			rows("Shark/workload=w/impl=fast", fast)
	}
	dir := write(t, machine("A", 100)+machine("B", 50), machine("A", 25))
	text := testenv.Read(t, filepath.Join(dir, "report.md"))
	speedups := regexp.MustCompile(`\d\d\.0× as`).FindAllString(text, -1)
	if got := fmt.Sprint(speedups); got != "[10.0× as 20.0× as 40.0× as]" {
		t.Errorf("the speed-ups are %s", got)
	}
}

func TestAnImplementationKeepsItsColour(t *testing.T) {
	dir := write(t, rows("Shark/workload=a/impl=slow", 9)+rows("Shark/workload=a/impl=mine", 1)+
		rows("Stacks/workload=b/impl=fast", 1)+rows("Stacks/workload=b/impl=mine", 9))
	colourOf := func(impl, chart string) string {
		svg := testenv.Read(t, filepath.Join(dir, chart))
		return regexp.MustCompile(impl + `</text>\n<[^>]*"(#\w+)"`).FindStringSubmatch(svg)[1]
	}
	mine := colourOf("mine", "speedup-shark-a.svg")
	if mine != colourOf("mine", "speedup-stacks-b.svg") || mine == colourOf("fast", "speedup-stacks-b.svg") {
		t.Error("colours follow the rank")
	}
}

func TestNamesAreEscapedAndExtremeValuesAreHandled(t *testing.T) {
	const name = "<script>&\"x\xff|\a\u202e"
	dir := write(t, "cpu: "+name+"\npkg: "+name+"\n"+
		rows("Shark/workload=..\\"+name+"/impl="+name, 5)+
		rows("SharkBatch/workload=w/batch=1/impl="+name, 5)+
		rows(name, 0)+
		rows("Shark/workload=w/impl=zero", 0)+
		rows("Shark/workload=w/impl=vast", 1e300)+
		rows("SharkThreads/workload=w/threads=0/impl=a", 1))
	files, _ := filepath.Glob(filepath.Join(dir, "*"))
	for _, file := range files {
		text := testenv.Read(t, file)
		if strings.Contains(text, "<script") || strings.ContainsAny(text, "\a\u202e") {
			t.Errorf("%s has markup or control characters from a name", file)
		}
		if strings.Contains(text, "NaN") || strings.Contains(text, "Inf") {
			t.Errorf("%s has a value that is not finite", file)
		}
		if err := xml.Unmarshal([]byte(text), new(struct{})); filepath.Ext(file) == ".svg" && err != nil {
			t.Errorf("%s: %v", file, err)
		}
	}
	if len(files) != 4 {
		t.Errorf("got %v, want two pages and two charts", files)
	}
}

func TestSeveralConfigurationsOpenSideBySide(t *testing.T) {
	build := func(level string, ns float64) string {
		return "cpu: Z\ngoamd64: " + level + "\n" + rows("Shark/workload=a/impl=slow", ns)
	}
	const opening = "# boardbench report\n\n| configuration | \\#&#8288;1 | \\#&#8288;2 |\n|---|--:|--:|\n" +
		"| files | 0.txt | 1.txt |\n| goamd64 | v1 | v3 |\n| shark/a slow | 100 ns ± 0% | 80.0 ns ± 0% |\n"
	wantIn(t, write(t, build("v1", 100), build("v3", 80)), opening, "their times are not paired")
	// Builds stay apart even if they have no row in common.
	wantIn(t, write(t, build("v1", 100), "cpu: Z\ngoamd64: v3\n"+rows("Stacks/workload=b/impl=slow", 7)),
		"| shark/a slow | 100 ns ± 0% | - |\n| stacks/b slow | - | 7.00 ns ± 0% |\n")
}

func TestThreadsHaveThroughputEfficiencyAndTheCollectorsShare(t *testing.T) {
	text := withUnits(rows("SharkThreads/workload=a/threads=1/impl=slow", 1000), "100 GC-ns/case") +
		withUnits(rows("SharkThreads/workload=a/threads=4/impl=slow", 500), "600 GC-ns/case") +
		rows("SharkThreads/workload=a/threads=1/impl=fast", 100) +
		rows("SharkThreads/workload=a/threads=4/impl=fast", 25)
	wantIn(t, write(t, text), "threads-shark-a.svg",
		"| slow | 1 | 1000 | ± 0% |  |  | 10% |\n| slow | 4 | 2000 | ± 0% | 50% | ± 0% | 30% |\n",
		"each of 4 goroutines has from 50% (slow) to 100% (fast)")
}

func TestTheReportEndsWithWhichToUse(t *testing.T) {
	dir := write(t, rows("Shark/workload=a/impl=slow", 90)+rows("Shark/workload=a/impl=fast", 9),
		rows("SharkSingle/workload=a/impl=slow", 90)+rows("SharkSingle/workload=a/impl=fast", 200))
	const end = "| one case a call | slow |\n| batches | fast |\n| no assembly | fast |\n"
	if text := testenv.Read(t, filepath.Join(dir, "report.md")); !strings.HasSuffix(text, end) {
		t.Errorf("got\n%s", text)
	}
}
