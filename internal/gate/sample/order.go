package sample

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"time"

	"github.com/boardbench/boardbench/internal/gate/build"
)

// A link order is a binary for each package, with its functions in one random order.
// A package that cannot be shuffled has none.
type linkOrder map[*build.Package]string

// link makes new link orders of the packages that rows need. Both sides get the same
// seed: the more alike their code, the more of a link order's luck they then share.
func (s *Sampler) link(ctx context.Context, rows []*Row, count int) ([]linkOrder, error) {
	type task struct {
		pkg    *build.Package
		seed   int32
		binary string
	}
	var tasks []task
	linkOrders, packages := make([]linkOrder, count), shuffled(rows)
	for i := range linkOrders {
		linkOrders[i] = linkOrder{}
		seed := 1 + rand.Int32N(1<<30)
		for _, p := range packages {
			linkOrders[i][p] = fmt.Sprintf("%s.%04d.exe", p.Binary, i)
			tasks = append(tasks, task{p, seed, linkOrders[i][p]})
		}
	}
	return linkOrders, Each(ctx, s.Lanes, tasks, func(ctx context.Context, _ int, t task) error {
		began := time.Now()
		_ = os.Remove(t.binary) // the link order before; a file of its own gets pages of its own
		err := t.pkg.Shuffle(ctx, t.seed, t.binary)
		s.mu.Lock()
		defer s.mu.Unlock()
		if err == nil {
			s.linkCosts[t.pkg] = blend(s.linkCosts[t.pkg], time.Since(began))
		}
		return err
	})
}

func shuffled(rows []*Row) (packages []*build.Package) {
	seen := map[*build.Package]bool{}
	for _, r := range rows {
		for _, subject := range r.Sides {
			if p := subject.Package; p.Shuffles() && !seen[p] {
				seen[p], packages = true, append(packages, p)
			}
		}
	}
	return packages
}

// blend folds the latest cost into a mean of the last few.
func blend(mean, latest time.Duration) time.Duration {
	if mean == 0 {
		return latest
	}
	return mean + (latest-mean)/3
}
