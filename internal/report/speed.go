package report

import (
	"cmp"
	"fmt"

	"github.com/boardbench/boardbench/internal/cli/chart"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite/rank"
)

func (b *builder) speed() Section {
	s := Section{
		Question: "How much faster is each implementation?",
		Caption:  "Longer is faster. The error bar is the 95% interval, and ≈ marks a tie with the row above.",
	}
	var all []rank.Ranking
	s = b.fill(s, "speedup", func(m *machine) (answer string, cards []Card) {
		all = append(all, m.rankings...)
		for _, r := range m.rankings {
			var bars []chart.Bar
			for _, e := range r.Entries {
				bar := ratioBar(e.Label(), *e.Speedup, 1, b.styleOf(e.Impl))
				if e.TiedWith != "" {
					bar.Text = "≈ " + bar.Text
				}
				bars = append(bars, bar)
			}
			answer = cmp.Or(answer, speedFinding(r))
			cards = append(cards, m.ratioCard(r.Title(), "speed-up over "+r.Baseline, bars, speedTable(r)))
		}
		return answer, cards
	})
	if command := rank.PairCommand(all); command != "" {
		s.Notes = []string{rank.TieNote + " " + command}
	}
	return s
}

func speedFinding(r rank.Ranking) string {
	first := r.Entries[0]
	text := fmt.Sprintf("On %s, %s takes %s a case", r.Title(), first.Label(), ui.Time(first.Time.Median))
	if first.Label() == r.Baseline {
		return text + ", and nothing is faster."
	}
	return fmt.Sprintf("%s, which is %s as fast as %s.", text, first.Speedup.Times(), r.Baseline)
}

func speedTable(r rank.Ranking) *ui.Table {
	t := ui.NewTable("impl", "time/case>", ">", "vs "+r.Baseline+">", "interval>", "")
	for _, e := range r.Entries {
		t.Add(e.Label(), ui.Time(e.Time.Median), e.Time.Spread(), e.Speedup.Times(), r.IntervalOf(e), e.TieMark())
	}
	for _, e := range r.Entries {
		if busy := e.BusySpeedupOver(*r.Entry(r.Baseline)); busy != nil {
			t.Set(e.Label(), "on a busy core>", busy.Times())
		}
	}
	return t
}
