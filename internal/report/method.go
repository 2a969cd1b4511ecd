package report

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/rank"
)

func (b *builder) method() Section {
	s := Section{
		Question: "How was it measured?",
		Caption: "Figures are medians, with 95% intervals where there are six samples or more. " +
			"A ratio is the median ratio of samples from the same round. " +
			"Results from different machines, files or settings are never pooled.",
	}
	return b.fill(s, "", func(m *machine) (answer string, cards []Card) {
		workloads := ui.NewTable("workload", "cases>", "kind")
		for _, w := range suite.Workloads() {
			hasIt := func(r *benchfmt.Result) bool { return familyOf(r) != other && rank.TitleOf(r) == w.String() }
			if slices.ContainsFunc(m.results, hasIt) {
				workloads.Add(w.String(), strconv.Itoa(w.Size), w.About)
			}
		}
		if len(workloads.Rows) > 0 {
			answer = "All solve the same sets of cases, called workloads, and every answer is verified. "
			cards = append(cards, Card{Title: "workloads", Table: workloads})
		}
		if results := m.of(throughput); len(results) > 0 {
			answer += rank.NewHeader(results).SiblingNote()
		}
		return strings.TrimSpace(answer), append(cards, Card{Title: "settings", Table: m.settingTable()})
	})
}

// settingTable lists a machine's settings, workload hashes and files.
func (m *machine) settingTable() *ui.Table {
	t := ui.NewTable("setting", "value")
	for _, key := range describedKeys {
		if value := m.config[key]; value != "" {
			t.Add(key, value)
		}
	}
	for _, group := range benchfile.GroupBy(m.results, "/workload") {
		if workload := benchfile.Part(group[0].Name, "workload"); workload != "" {
			t.Add(benchfile.WorkloadKey(workload), cmp.Or(benchfile.WorkloadHash(group[0]), "no hash"))
		}
	}
	t.Add("files", strings.Join(m.files, ", "))
	return t
}
