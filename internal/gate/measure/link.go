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

// link makes count new link orders of the packages that rows need. Both sides get the same
// seed, so the more alike their code is, the more a link order's effect cancels out.
func (s *sampler) link(ctx context.Context, rows []*series, count int) ([]plan.LinkOrder, error) {
	type linkJob struct {
		pkg  *build.Package
		seed int32
		path string
		took time.Duration
	}
	var jobs []linkJob
	packages := shuffledPackages(rows)
	orders := make([]plan.LinkOrder, count)
	for i := range orders {
		orders[i] = plan.LinkOrder{}
		seed := 1 + rand.Int32N(1<<30)
		for _, p := range packages {
			path := fmt.Sprintf("%s.%04d.exe", p.Binary, i)
			orders[i][p] = path
			jobs = append(jobs, linkJob{pkg: p, seed: seed, path: path})
		}
	}
	err := s.CPUs.Each(ctx, len(jobs), func(i, _ int) error {
		job := &jobs[i]
		began := time.Now()
		err := s.Runner.Link(ctx, job.pkg, job.seed, job.path)
		job.took = time.Since(began)
		return err
	})
	if err != nil {
		return orders, err
	}
	for _, job := range jobs {
		s.linkCosts[job.pkg] = movingAverage(s.linkCosts[job.pkg], job.took)
	}
	return orders, nil
}

// shuffledPackages returns the packages of rows that can be linked in a random order.
func shuffledPackages(rows []*series) (packages []*build.Package) {
	for _, r := range rows {
		for _, b := range r.plan.Sides {
			if b.Package.CanShuffle() && !slices.Contains(packages, b.Package) {
				packages = append(packages, b.Package)
			}
		}
	}
	return packages
}

// movingAverage updates an exponential moving average, which is 0 before its first value.
func movingAverage(average, latest time.Duration) time.Duration {
	if average == 0 {
		return latest
	}
	return average + (latest-average)/3
}
