package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/chart"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite/rank"
	"github.com/boardbench/boardbench/internal/suite/steps"
)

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
			const format = " On %s, cycle detection without a table is %s as fast as bitpack, " +
				"and memo %s as fast as that."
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
			at := slices.IndexFunc(m.ladders, func(l steps.Ladder) bool { return l.Title() == c.workload })
			if at >= 0 {
				gain := m.ladders[at].ShortcutGain()
				algorithm, layout = ui.Number(gain)+"×", ui.Number(c.speedup.Median/gain)+"×"
			}
			card.Table.Add(c.workload, c.speedup.Times(), c.speedup.Range(), algorithm, layout)
		}
		return fmt.Sprintf("On %s, hybrid is %s as fast as c.", all[0].workload, all[0].speedup.Times()), []Card{card}
	})
}
