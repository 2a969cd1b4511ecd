package all_test

import (
	"flag"
	"math/rand/v2"
	"runtime"
	"sync"
	"testing"

	"github.com/boardbench/boardbench/impl/all"
	"github.com/boardbench/boardbench/internal/cases/draw"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/puzzle"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

// scripts/soak raises these.
var (
	soakBoards = flag.Int("boards", 2*soakChunk, "random boards for TestSoak")
	soakGames  = flag.Int("games", soakChunk, "random games for TestSoak")
)

const soakChunk = 1000

func TestSoak(t *testing.T) {
	soak(t, suite.Shark(), *soakBoards, draw.LiveBoard)
	soak(t, suite.Stacks(), *soakGames, func(r *rand.Rand) stacks.Game {
		if r.IntN(8) == 0 {
			return draw.LargeGame(r)
		}
		return draw.Game(r)
	})
}

// soak checks all but the slow baseline against the oracle. Each chunk has its
// own seed and batch size, as a solver's path depends on the size.
func soak[C puzzle.Case](t *testing.T, p suite.Puzzle[C], total int, generate func(*rand.Rand) C) {
	batchSizes := []int{soakChunk, 5, soakChunk, 40, 1, 8}
	var group sync.WaitGroup
	semaphore := make(chan struct{}, runtime.GOMAXPROCS(0))
	for chunk := 0; chunk*soakChunk < total && !t.Failed(); chunk++ {
		semaphore <- struct{}{}
		group.Go(func() {
			defer func() { <-semaphore }()
			cases := draw.Many(draw.Seeded(uint64(1000+chunk)), soakChunk, generate)
			want, got := make([]int, soakChunk), make([]int, soakChunk)
			for i, c := range cases {
				want[i], _ = p.Oracle(c)
			}
			batch := batchSizes[chunk%len(batchSizes)]
			for _, im := range all.Implementations()[1:] {
				if im.Unavailable != nil || !im.Solves(p.Name) {
					continue
				}
				solve := p.NewSolver(im).Solve
				clear(got)
				for first := 0; first < soakChunk; first += batch {
					solve(got[first:first+batch], cases[first:first+batch])
				}
				for i := range cases {
					if got[i] != want[i] {
						t.Errorf("%s gives %d, want %d, in a batch of %d:\n%s",
							im.Name, got[i], want[i], batch, cases[i])
						return
					}
				}
			}
		})
	}
	group.Wait()
	if !t.Failed() {
		t.Logf("%s: %d cases agree with the oracle", p.Name, total)
	}
}
