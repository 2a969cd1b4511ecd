package check

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/boardbench/boardbench/internal/practice/mistake"
)

// diagnose returns the known mistakes that give every answer that the program
// gave. Failing that, it settles for those that give all its wrong answers, if
// there are too many for chance: a mistake can be coded in more ways than we list.
func (c *check[C]) diagnose() []mistake.Mistake[C] {
	const beyondChance = 3
	explaining := func(trials []trial[C]) []mistake.Mistake[C] {
		return slices.DeleteFunc(slices.Clone(c.mistakes), func(m mistake.Mistake[C]) bool {
			return slices.ContainsFunc(trials, func(t trial[C]) bool {
				return t.fault != "" && t.fault != WrongAnswer || t.output != strconv.Itoa(m.Solve(t.input))
			})
		})
	}
	// Shrinking makes many near copies of one case, which are no evidence of their own.
	wrong := slices.DeleteFunc(c.failures(), func(t trial[C]) bool { return t.why == "" })
	if exact := explaining(slices.Concat(wrong, c.trials)); len(exact) > 0 || len(wrong) < beyondChance {
		return exact
	}
	return explaining(c.failures())
}

// shrinkTime bounds the search for a simpler case.
const shrinkTime = 8 * time.Second

// shrink moves to a simpler case with the same fault, for as long as it finds
// one. A wrong answer will be traced by hand, so its case may not grow longer.
func (c *check[C]) shrink(parent context.Context, best trial[C]) (trial[C], error) {
	ctx, cancel := context.WithTimeout(parent, shrinkTime)
	defer cancel()
	suspects := c.diagnose()
	// After a success it carries on from the same place in the list, as the earlier steps have just failed.
	candidates := c.simpler(best.input)
	for at, untried := 0, len(candidates); untried > 0 && ctx.Err() == nil; at, untried = at+1, untried-1 {
		deadline, _ := ctx.Deadline()
		c.Progress.Show(1-time.Until(deadline).Seconds()/shrinkTime.Seconds(), "shrinking the failing case")
		t := trial[C]{input: candidates[at%len(candidates)]}
		t.want, t.work = c.Oracle(t.input)
		// A process is dear, and a suspect predicts where the program will be right.
		if best.fault == WrongAnswer && t.work > best.work || len(suspects) > 0 && suspects[0].Solve(t.input) == t.want {
			continue
		}
		var err error
		if t.attempt, err = c.try(ctx, t.input.String(), t.want); err != nil {
			if ctx.Err() == nil {
				return best, err
			}
			break
		}
		if c.trials = append(c.trials, t); t.fault == best.fault {
			best, candidates = t, c.simpler(t.input)
			at, untried = at-1, len(candidates)+1
		}
	}
	return best, context.Cause(parent)
}
