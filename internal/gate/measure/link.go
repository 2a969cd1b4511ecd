package measure

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/plan"
)

// link makes new link orders of the packages that rows need. Both sides get the same
// seed: the more alike their code, the more of a link order's luck they then share.
func (s *sampler) link(ctx context.Context, rows []*series, count int) ([]plan.LinkOrder, error) {
	orders, seeds, packages := make([]plan.LinkOrder, count), make([]int32, count), shuffled(rows)
	for i := range orders {
		orders[i], seeds[i] = plan.LinkOrder{}, 1+rand.Int32N(1<<30)
		for _, p := range packages {
			orders[i][p] = fmt.Sprintf("%s.%04d.exe", p.Binary, i)
		}
	}
	took := make([]time.Duration, count*len(packages))
	err := s.CPUs.Each(ctx, len(took), func(i, _ int) error {
		began, p, order := time.Now(), packages[i%len(packages)], i/len(packages)
		defer func() { took[i] = time.Since(began) }()
		return s.Runner.Link(ctx, p, seeds[order], orders[order][p])
	})
	for i := 0; i < len(took) && err == nil; i++ {
		p := packages[i%len(packages)]
		s.linkCosts[p] = blend(s.linkCosts[p], took[i])
	}
	return orders, err
}

// shuffled returns the packages of rows that can be linked in a random order.
func shuffled(rows []*series) (packages []*build.Package) {
	for _, r := range rows {
		for _, b := range r.plan.Sides {
			if b.Package.Shuffles() && !slices.Contains(packages, b.Package) {
				packages = append(packages, b.Package)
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
