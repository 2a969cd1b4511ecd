package profile

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"github.com/boardbench/boardbench/internal/testenv"
)

func readBack(t *testing.T, data []byte) (Summary, error) {
	t.Helper()
	return ReadSummary(testenv.Write(t, t.TempDir(), "some.cpu.pprof", string(data)))
}

func TestReadSummary(t *testing.T) {
	files, err := Files([]Profile{profileOf(t, searchHits)}, "")
	if err != nil {
		t.Fatal(err)
	}
	got, err := readBack(t, files[0].Data)
	if err != nil {
		t.Fatal(err)
	}
	if got.Workload != "shark/live" || got.Impl != "hybrid" || got.Samples != 100 {
		t.Errorf("read %d samples of %q on %q", got.Samples, got.Impl, got.Workload)
	}
	for kind, want := range [numKinds]float64{Assembly: 0.45, Go: 0.3, Allocation: 0.12, GC: 0.09, Other: 0.04} {
		if math.Abs(got.Shares[kind]-want) > 1e-9 {
			t.Errorf("%v has %v of the time, want %v", Kind(kind), got.Shares[kind], want)
		}
	}
	var stages []string
	for _, stage := range got.Stages[:2] {
		stages = append(stages, fmt.Sprint(stage.Name, " ", stage.Kind, " ", stage.Share))
	}
	want := []string{"vector.expand* assembly 0.45", "vector.(*Frontier).step Go 0.3"}
	if !slices.Equal(stages, want) {
		t.Errorf("the largest stages are %q, want %q", stages, want)
	}
	if got.FlameGraph != string(files[2].Data) {
		t.Errorf("the flame graph differs from %s", files[2].Path)
	}
	testenv.Golden(t, "flame.svg", got.FlameGraph)
}

func TestReadSummaryRejectsOtherFiles(t *testing.T) {
	changed := func(change func(*profile.Profile)) []byte {
		p := profileOf(t, searchHits).cpu
		change(p)
		return encoded(t, p)
	}
	whole := changed(func(*profile.Profile) {})
	for name, data := range map[string][]byte{
		"empty":        nil,
		"text":         []byte("PASS\n"),
		"cut short":    whole[:len(whole)/2],
		"from go test": encoded(t, runtimeProfile(searchHits)),
		"of memory":    changed(func(p *profile.Profile) { p.SampleType[0].Type = "alloc_space" }),
		"a difference": changed(func(p *profile.Profile) { p.Scale(-1) }),
		"no comments":  changed(func(p *profile.Profile) { p.Comments = nil }),
		"two rows":     changed(func(p *profile.Profile) { p.Comments = slices.Repeat(p.Comments, 2) }),
	} {
		if _, err := readBack(t, data); err == nil || !strings.Contains(err.Error(), "some.cpu.pprof is not") {
			t.Errorf("%s: got %v, want an error that names the file", name, err)
		}
	}
	if _, err := ReadSummary("missing.cpu.pprof"); !os.IsNotExist(err) {
		t.Errorf("a missing file gives %v", err)
	}
}
