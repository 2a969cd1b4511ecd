package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/chart"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite/rank"
	"github.com/boardbench/boardbench/internal/suite/steps"
	"github.com/boardbench/boardbench/internal/sys/seq"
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
	baseline := *r.Entry(r.Baseline)
	headings := []string{"impl", "time/case>", ">", "vs " + r.Baseline + ">", "interval>", ""}
	if baseline.BusySpeedupOver(baseline) != nil {
		headings = append(headings, "on a busy core>")
	}
	t := ui.NewTable(headings...)
	for _, e := range r.Entries {
		cells := []string{
			e.Label(), ui.Time(e.Time.Median), e.Time.Spread(), e.Speedup.Times(), r.IntervalOf(e), e.TieMark(), "-",
		}
		if busy := e.BusySpeedupOver(baseline); busy != nil {
			cells[len(cells)-1] = busy.Times()
		}
		t.Add(cells[:len(headings)]...)
	}
	return t
}

// A comparison is of two implementations on one workload.
type comparison struct {
	workload string
	speedup  benchfile.Summary
	isFaster bool // surely
}

// compare returns the speed-ups of one implementation over another, and a card that has them as a chart.
func (b *builder) compare(m *machine, name, base string) (all []comparison, card Card) {
	var bars []chart.Bar
	for _, r := range m.rankings {
		if e, other := r.Entry(name), r.Entry(base); e != nil && other != nil {
			all = append(all, comparison{r.Title(), e.SpeedupOver(*other), e.IsFasterThan(*other)})
			bars = append(bars, ratioBar(r.Title(), e.SpeedupOver(*other), 1, b.styleOf(name)))
		}
	}
	return all, m.ratioCard(name, "speed-up over "+base, bars, nil)
}

func (b *builder) memo() Section {
	s := Section{
		Question: "Does memoisation help?",
		Caption: "memo is bitpack with a hash table of the states that a case has been in. " +
			"One hit proves that a game never ends. Where states do not recur, the table only costs time.",
	}
	return b.fill(s, "speedup", func(m *machine) (string, []Card) {
		all, card := b.compare(m, "memo", "bitpack")
		if len(all) == 0 {
			return "", nil
		}
		var gains []string
		for _, c := range all {
			if c.isFaster {
				gains = append(gains, c.workload+" "+c.speedup.Times())
			}
		}
		answer := cmp.Or(sentence("Only where states recur: memo runs %s as fast as bitpack.", gains),
			"No: memo is faster than bitpack on no workload.")
		return answer + cyclesFinding(m), []Card{card}
	})
}

// cyclesFinding splits memo's gain as the ladder does, where its baseline already detects cycles.
func cyclesFinding(m *machine) string {
	for _, l := range m.ladders {
		cycles, memo := l.Step("cycles"), l.Step("memo")
		if l.Workload == "endless" && cycles != nil && memo != nil && cycles.After == "nibbles" && memo.Gain != nil {
			const format = " On %s, cycle detection without a table is %s as fast as bitpack, and memo %s as fast as that."
			return fmt.Sprintf(format, l.Title(), cycles.Gain.Times(), memo.Gain.Times())
		}
	}
	return ""
}

func (b *builder) plainC() Section {
	s := Section{
		Question: "How does it compare with plain C?",
		Caption: "The C program uses the straightforward algorithm. The table divides hybrid's speed-up over it " +
			"into the gain of the ladder's algorithmic steps, and the rest, which is data layout.",
	}
	return b.fill(s, "c", func(m *machine) (string, []Card) {
		all, card := b.compare(m, "hybrid", rank.PlainC)
		if len(all) == 0 {
			return "", nil
		}
		card.Table = ui.NewTable("workload", "hybrid vs c>", "interval>", "from algorithm>", "from data layout>")
		for _, c := range all {
			algorithm, layout := "-", "-"
			if at := slices.IndexFunc(m.ladders, func(l steps.Ladder) bool { return l.Title() == c.workload }); at >= 0 {
				gain := m.ladders[at].ShortcutGain()
				algorithm, layout = ui.Number(gain)+"×", ui.Number(c.speedup.Median/gain)+"×"
			}
			card.Table.Add(c.workload, c.speedup.Times(), c.speedup.Range(), algorithm, layout)
		}
		return fmt.Sprintf("On %s, hybrid is %s as fast as c.", all[0].workload, all[0].speedup.Times()), []Card{card}
	})
}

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
