//go:build unix

package vector

import (
	"math/rand/v2"
	"os"
	"runtime/debug"
	"slices"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/boardbench/boardbench/impl/internal/packed"
	"github.com/boardbench/boardbench/impl/internal/vector/plane"
	"github.com/boardbench/boardbench/internal/cases/draw"
	"github.com/boardbench/boardbench/puzzle/shark"
	"github.com/boardbench/boardbench/puzzle/stacks"
	"github.com/boardbench/boardbench/workload"
)

// A fence puts values against a page that cannot be touched: before them, or after.
type fence struct {
	*testing.T
	atEnd bool
}

func againstGuardPages(t *testing.T, test func(fence)) {
	if err := Unavailable(); err != nil {
		t.Skip(err)
	}
	test(fence{t, false})
	test(fence{t, true})
}

func guarded[T comparable](f fence, n int) []T {
	page, size := os.Getpagesize(), n*int(unsafe.Sizeof(*new(T)))
	inner := (size/page + 1) * page
	all, err := unix.Mmap(-1, 0, inner+2*page, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(func() { _ = unix.Munmap(all) })
	if err := unix.Mprotect(all[page:page+inner], unix.PROT_READ|unix.PROT_WRITE); err != nil {
		f.Fatal(err)
	}
	start := page
	if f.atEnd {
		start += inner - size
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&all[start])), n)
}

func one[T comparable](f fence) *T { return &guarded[T](f, 1)[0] }

func TestGuardPagesCatchAnOverrun(t *testing.T) {
	againstGuardPages(t, func(f fence) {
		defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
		defer func() {
			if faulted := recover() != nil; faulted != f.atEnd {
				t.Errorf("a write past the end faulted: %v", faulted)
			}
		}()
		const lastByteOfRoots = (plane.OfNode-1)*plane.Capacity + Width - 1
		makeRoots(new(shark.Board), new([Width]uint16), &one[[lastByteOfRoots]uint8](f)[0])
	})
}

func TestSearchStaysWithinItsBatch(t *testing.T) {
	live, _ := workload.SharkNamed("live")
	set := live.Load().Repeat(plane.MaxBoards + 1)
	againstGuardPages(t, func(f fence) {
		for _, n := range []int{1, Width - 1, Width, Width + 1, 2*Width + 1, len(set.Cases)} {
			src, dst := guarded[shark.Board](f, n), guarded[int](f, n)
			copy(src, set.Cases)
			one[Frontier](f).Search(dst, src)
			if !slices.Equal(dst, set.Answers[:n]) || one[Lone](f).Search(&src[n-1]) != dst[n-1] {
				t.Errorf("wrong answers in a batch of %d", n)
			}
		}
	})
}

func TestLevelsThatOutgrowTheirStackAreSplit(t *testing.T) {
	threeChildren := draw.Where(draw.LiveBoard, func(b shark.Board) bool {
		first := shark.BestHunt(b)[0]
		return len(first.Prey()) == 3 && !slices.ContainsFunc(first.Prey(), func(cell int) bool {
			_, onBoard := first.After[cell].Direction.From(cell)
			return !onBoard
		})
	})
	deep, _ := workload.SharkNamed("deep")
	wide := slices.Repeat(draw.Many(draw.Seeded(1), 64, threeChildren), plane.MaxBoards/64)
	againstGuardPages(t, func(f fence) {
		frontier := one[Frontier](f)
		roots := frontier.takeFirstBites(wide)
		children := frontier.expandWhileRoom(&roots, 0)
		if expanded := len(wide) - roots.end; roots.end == 0 || children.end != plane.Reach*expanded {
			t.Errorf("%d of %d roots have %d children", expanded, len(wide), children.end)
		}

		for _, src := range [][]shark.Board{wide, deep.Load().Repeat(plane.MaxBoards).Cases} {
			dst, lone := guarded[int](f, len(src)), new(Lone)
			one[Frontier](f).Search(dst, src)
			for i := range src {
				if want := lone.Search(&src[i]); dst[i] != want {
					t.Fatalf("got %d, want %d, for\n%s", dst[i], want, src[i])
				}
			}
		}
	})
}

// junk returns a guarded value of random bytes.
func junk[T comparable](f fence, r *rand.Rand) *T {
	value := one[T](f)
	raw := unsafe.Slice((*uint8)(unsafe.Pointer(value)), unsafe.Sizeof(*value))
	for i := range raw {
		raw[i] = uint8(r.Uint32())
	}
	return value
}

func TestSharkKernelsStayWithinTheirArraysOnAnyBytes(t *testing.T) {
	r := draw.Seeded(1)
	againstGuardPages(t, func(f fence) {
		for _, at := range []int{0, plane.Capacity - Width} {
			parents, children, found, best := junk[nodeStack](f, r), one[nodeStack](f), junk[bites](f, r), one[scores](f)
			makeRoots(junk[shark.Board](f, r), new([Width]uint16), &parents[0][at])
			for fish := mostFish; fish > 1; fish-- {
				expand[fish](&parents[0][at], junk[lanes](f, r), found, best)
				makeChildren[fish](&parents[0][at], found, &junk[lanes](f, r)[0], &children[0][at])
			}
			flushScores(best)
			for i := range children {
				if clear(children[i][at:][:Width]); children[i] != [plane.Capacity]uint8{} {
					t.Errorf("plane %d is written outside the vector at %d", i, at)
				}
			}
		}
	})
}

func TestGameKernelsStayWithinTheirArraysOnAnyBytes(t *testing.T) {
	r := draw.Seeded(1)
	againstGuardPages(t, func(f fence) {
		for pieces := stacks.MinPieces; pieces <= stacks.MaxPieces; pieces++ {
			first, second := junk[group](f, r), junk[group](f, r)
			lastLane, count := uint8(Width-1), uint8(1)
			loadGames(junk[stacks.Game](f, r), &one[[1 + OrderPadding]uint16](f)[0], &lastLane, &count, first, junk[gameMasks](f, r))
			clear(first.planes[plane.Rounds][:])
			startGames(first)
			playBothGroups[pieces](first, second)
			findRepeats[pieces](first)
			atOnce := bitsOf(&first.planes[plane.Repeated])
			findRepeats[pieces](first)
			if again := bitsOf(&first.planes[plane.Repeated]); atOnce != 0 || again != 1<<Width-1 {
				t.Errorf("two looks at one position find repeats in %#x and %#x", atOnce, again)
			}
			playGroup[pieces](second)
		}
	})
}

func TestTheLastGamesAreHandedOver(t *testing.T) {
	long, _ := workload.StacksNamed("long")
	set := long.Load()
	againstGuardPages(t, func(f fence) {
		games, src, dst := one[GameLanes](f), guarded[stacks.Game](f, NumGameLanes), guarded[int](f, NumGameLanes)
		copy(src, set.Cases)
		games.LoadInOrder(src, 0)
		for games.ServesMoreThan(ScalarGames) {
			games.PlayRound(dst)
		}
		left := games.Playing()
		for games.Playing() > 0 {
			var game packed.Game
			index, played := games.Unload(&game, src)
			dst[index], _, _ = new(packed.History).Finish(&game, played, packed.DenseLooks)
		}
		if left == 0 || left > ScalarGames || !slices.Equal(dst, set.Answers[:NumGameLanes]) {
			t.Errorf("%d games were handed over, and the answers are %v", left, dst)
		}
	})
}
