package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite/rank"
)

// A variantEffect is how one build variant, such as PGO, compares with the plain build.
type variantEffect struct {
	rows    int      // measured in both builds
	changed []string // a description of each row that is surely faster or slower
}

// variantSection has one sentence for each machine and build variant, and then the figures.
func (b *builder) variantSection() Section {
	var sentences []string
	for _, m := range b.machines {
		effects := b.variantEffects(m)
		for _, variant := range slices.Sorted(maps.Keys(effects)) {
			sentences = append(sentences, joinLabels(m.label, effects[variant].sentence(variant)))
		}
	}
	cards := b.cards("variants", b.variantCards)
	return Section{Title: "Build variants", Intro: strings.Join(sentences, " "), Cards: cards, Width: halfPage}
}

// variantCards lists the results of all variants in one table.
func (b *builder) variantCards(m *machine) []Card {
	t := ui.NewTable("build", "workload", "time/case>", "vs plain>", "interval>")
	for _, r := range rank.Rank(m.of(throughput), b.impls[0]) {
		for _, e := range r.Entries {
			if plain := plainBuild(r, e); plain != nil {
				gain := e.SpeedupOver(*plain)
				t.Add(e.Label(), r.Title(), ui.Time(e.Time.Median), gain.Times(), gain.Range())
			}
		}
	}
	if len(t.Rows) == 0 {
		return nil
	}
	return []Card{{Table: t}}
}

// variantEffects returns the effect of each variant that m has results for.
func (b *builder) variantEffects(m *machine) map[string]variantEffect {
	effects := map[string]variantEffect{}
	for _, r := range rank.Rank(m.of(throughput), b.impls[0]) {
		for _, e := range r.Entries {
			plain := plainBuild(r, e)
			if plain == nil {
				continue
			}
			effect := effects[e.Variant]
			effect.rows++
			if e.IsFasterThan(*plain) || plain.IsFasterThan(e) {
				row := fmt.Sprintf("%s on %s (%s)", e.Impl, r.Title(), e.SpeedupOver(*plain).Times())
				effect.changed = append(effect.changed, row)
			}
			effects[e.Variant] = effect
		}
	}
	return effects
}

func (e variantEffect) sentence(variant string) string {
	subject := fmt.Sprintf("The %q build", variant)
	if variant == "pgo" {
		subject = "Profile-guided optimisation (PGO)"
	}
	const margin = "by more than noise and link order explain"
	if len(e.changed) == 0 {
		return subject + " changed no row " + margin + "."
	}
	return fmt.Sprintf("%s changed the speed of %d of %s %s: %s.",
		subject, len(e.changed), ui.Count(e.rows, "row"), margin, strings.Join(e.changed, ", "))
}

// plainBuild returns the entry of which e is a variant, or nil.
func plainBuild(r rank.Ranking, e rank.Entry) *rank.Entry {
	if e.Variant == "" {
		return nil
	}
	return r.Entry(e.Impl)
}
