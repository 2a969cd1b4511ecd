package profile

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/google/pprof/profile"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite"
)

// Text returns profiles for a terminal, with the top functions of each and the
// commands that open their files in dir.
func Text(profiles []Profile, top int, dir string, style ui.Style) string {
	var out strings.Builder
	groups := suite.ByWorkload(profiles)
	for _, group := range groups {
		for _, p := range group {
			heading := fmt.Sprintf("%s (%s)", p, ui.Count(int(p.samples), "sample"))
			fmt.Fprintf(&out, "%s\n%s\n", style.Paint(ui.Bold, heading), p.topFunctions(top).Text(style))
		}
		fmt.Fprintf(&out, "%s\n%s\n", style.Paint(ui.Bold, group[0].Workload.String()+": where the time goes, in ns/case"), sideBySide(group).Text(style))
	}

	out.WriteString(ui.Wrap("Every profile is scaled to the same work, a million cases, so pprof's ms read as ns/case. To look further:"))
	first, last := groups[0][0], groups[0][len(groups[0])-1]
	file := func(p Profile, kind string) string { return ui.Clean(ui.ShellWord(p.path(dir, kind))) }
	fmt.Fprintf(&out, "  go tool pprof -top %s\n  go tool pprof -top %s\n", file(last, "cpu"), file(first, "allocs"))
	if len(groups[0]) > 1 {
		fmt.Fprintf(&out, "  go tool pprof -top -diff_base %s \\\n    %s\n", file(first, "cpu"), file(last, "cpu"))
	}
	return out.String()
}

// A cost is a kind of time.
type cost int

const (
	kernel cost = iota
	allocation
	collection
	other // the scheduler, mostly
	costs
)

// costOf puts collection first, as an allocation may be made to help with it.
func costOf(s *profile.Sample) cost {
	switch {
	case calls(s, "runtime.gc", "runtime.bgsweep", "runtime.bgscavenge", "runtime.wbBufFlush", "runtime.(*sweepLocked)", "gcWriteBarrier", "runtime._GC"):
		return collection
	case calls(s, "runtime.mallocgc", "runtime.newobject", "runtime.makeslice", "runtime.growslice"):
		return allocation
	case calls(s, passFunction):
		return kernel
	}
	return other
}

func sideBySide(group []Profile) *ui.Table {
	t := ui.NewTable("impl", "total>", "kernel>", "allocation>", "GC>", "other>", "allocs/case>", "B/case>")
	for _, p := range group {
		var spent [costs]int64
		for _, s := range p.cpu.Sample {
			spent[costOf(s)] += s.Value[0]
		}
		cells := []string{p.Impl.Name, perCase(total(p.cpu, 0))}
		for _, ns := range spent {
			cells = append(cells, perCase(ns))
		}
		t.Add(append(cells, perCase(total(p.allocs, 0)), perCase(total(p.allocs, 1)))...)
	}
	return t
}

func (p Profile) topFunctions(top int) *ui.Table {
	own, inclusive := map[string]int64{}, map[string]int64{}
	for _, s := range p.cpu.Sample {
		if names := stack(s); len(names) > 0 {
			own[names[0]] += s.Value[0]
			for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
				inclusive[name] += s.Value[0]
			}
		}
	}
	names := slices.SortedFunc(maps.Keys(own), func(a, b string) int { return cmp.Or(cmp.Compare(own[b], own[a]), cmp.Compare(a, b)) })
	t := ui.NewTable("function", "ns/case>", "share>", "with callees>")
	for _, name := range names[:min(top, len(names))] {
		t.Add(shortName(name), perCase(own[name]), fmt.Sprintf("%.1f%%", 100*float64(own[name])/float64(total(p.cpu, 0))), perCase(inclusive[name]))
	}
	return t
}

var typeArguments = regexp.MustCompile(`\[.*\]`)

// shortName drops a function's type arguments and its package's folders.
func shortName(name string) string {
	name = typeArguments.ReplaceAllString(name, "[…]")
	return name[strings.LastIndex(name, "/")+1:]
}

func total(p *profile.Profile, index int) (sum int64) {
	for _, s := range p.Sample {
		sum += s.Value[index]
	}
	return sum
}

func perCase(value int64) string { return ui.Number(float64(value) / work) }
