package check

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/boardbench/boardbench/internal/practice/mistake"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// diagnose returns the known mistakes that reproduce all of the program's answers.
// If there are none, it returns those that reproduce all its wrong answers, provided
// that there are too many to match by chance: a mistake can be coded in more ways than we list.
func (c *check[C]) diagnose() []mistake.Mistake[C] {
	const minWrongAnswers = 3
	explaining := func(trials []trial[C]) []mistake.Mistake[C] {
		return seq.Filter(c.mistakes, func(m mistake.Mistake[C]) bool {
			return !slices.ContainsFunc(trials, func(t trial[C]) bool {
				return t.Fault != "" && t.Fault != WrongAnswer || t.output != strconv.Itoa(m.Solve(t.input))
			})
		})
	}
	// Shrinking makes many variations of one case, which are not independent evidence.
	wrong := slices.DeleteFunc(c.failures(), func(t trial[C]) bool { return t.why == "" })
	if exact := explaining(slices.Concat(wrong, c.trials)); len(exact) > 0 || len(wrong) < minWrongAnswers {
		return exact
	}
	return explaining(c.failures())
}

// shrinkTime bounds the search for a simpler case.
const shrinkTime = 8 * time.Second

// shrink repeatedly moves to a simpler case with the same fault, until it finds none.
// The user will trace a wrong answer by hand, so its case may not take more work to solve.
func (c *check[C]) shrink(parent context.Context, best trial[C]) (trial[C], error) {
	ctx, cancel := context.WithTimeout(parent, shrinkTime)
	defer cancel()
	deadline, _ := ctx.Deadline()
	likely := c.diagnose()
	candidates := c.simpler(best.input)
	next, untried := 0, len(candidates)
	for untried > 0 && ctx.Err() == nil {
		c.Progress.Show(1-time.Until(deadline).Seconds()/shrinkTime.Seconds(), "shrinking the failing case")
		t := trial[C]{input: candidates[next%len(candidates)]}
		next++
		untried--
		t.want, t.work = c.Oracle(t.input)
		if best.Fault == WrongAnswer && t.work > best.work {
			continue
		}
		// Starting a process is slow, so skip a case that the likely mistake would answer correctly.
		if len(likely) > 0 && likely[0].Solve(t.input) == t.want {
			continue
		}
		var err error
		t.attempt, err = c.try(ctx, t.input.String(), t.want)
		if err != nil {
			if ctx.Err() == nil {
				return best, err
			}
			break
		}
		c.trials = append(c.trials, t)
		if t.Fault == best.Fault {
			best = t
			candidates = c.simpler(t.input)
			untried = len(candidates)
			next-- // continue from the same index, as the simplifications before it have just failed
		}
	}
	return best, context.Cause(parent)
}
