package report

import (
	"fmt"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/chart"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite/rank"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

func (b *builder) variants() Section {
	s := Section{
		Question: "Does the build matter?",
		Caption:  "Each figure is over the plain build of the same code. pgo is profile-guided optimisation.",
	}
	return b.fill(s, "variants", func(m *machine) (answer string, cards []Card) {
		rows := 0
		var changed []string
		for _, r := range rank.Rank(m.of(throughput), b.impls[0]) {
			var bars []chart.Bar
			t := ui.NewTable("build", "time/case>", "vs plain>", "interval>")
			for _, e := range seq.Filter(r.Entries, func(e rank.Entry) bool { return isVariant(r, e) }) {
				plain := *r.Entry(e.Impl)
				gain := e.SpeedupOver(plain)
				t.Add(e.Label(), ui.Time(e.Time.Median), gain.Times(), gain.Range())
				bars = append(bars, ratioBar(e.Label(), gain, 1, b.styleOf(e.Impl)))
				if e.IsFasterThan(plain) || plain.IsFasterThan(e) {
					changed = append(changed, fmt.Sprintf("%s on %s (%s)", e.Label(), r.Title(), gain.Times()))
				}
			}
			if rows += len(bars); len(bars) > 0 {
				cards = append(cards, m.ratioCard(r.Title(), "speed-up over the plain build", bars, t))
			}
		}
		if rows > 0 {
			answer = fmt.Sprintf("It changes %d of %s by more than noise and link order explain%s.",
				len(changed), ui.Count(rows, "row"), strings.TrimSuffix(": "+ui.ShortList(changed), ": "))
		}
		return answer, cards
	})
}

// isVariant reports whether e is another build of an entry that r has too.
func isVariant(r rank.Ranking, e rank.Entry) bool { return e.Variant != "" && r.Entry(e.Impl) != nil }
