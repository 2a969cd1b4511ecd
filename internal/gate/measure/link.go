package measure

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/side"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// A linkOrder maps each package to a binary with its functions in one random order.
// A package without an entry runs as go test links it.
type linkOrder map[*build.Package]string

// link makes count new link orders of the packages that rows need. Both sides get the same
// seed, so the more alike their code is, the more a link order's effect cancels out.
func (s *sampler) link(ctx context.Context, rows []*series, count int) ([]linkOrder, error) {
	var packages []*build.Package
	for _, r := range rows {
		packages = append(packages, r.Sides[side.Old].Package, r.Sides[side.New].Package)
	}
	packages = seq.Filter(seq.Distinct(packages), (*build.Package).CanShuffle)
	orders, seeds := make([]linkOrder, count), make([]int32, count)
	for i := range orders {
		orders[i], seeds[i] = linkOrder{}, 1+rand.Int32N(1<<30)
		for _, p := range packages {
			orders[i][p] = fmt.Sprintf("%s.%04d.exe", p.Binary, i)
		}
	}
	began := time.Now()
	err := s.CPUs.Each(ctx, count*len(packages), func(i, _ int) error {
		p := packages[i/count]
		return s.Runner.Link(ctx, p, seeds[i%count], orders[i%count][p])
	})
	s.linkTime = time.Since(began) / time.Duration(count)
	return orders, err
}
