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

// A guardedAllocator allocates values next to an inaccessible guard page, which is after them if atEnd and else before.
type guardedAllocator struct {
	*testing.T
	atEnd bool
}

// withGuardPages runs test once for each position of the guard page.
func withGuardPages(t *testing.T, test func(guardedAllocator)) {
	if err := Unavailable(); err != nil {
		t.Skip(err)
	}
	test(guardedAllocator{t, false})
	test(guardedAllocator{t, true})
}

func makeGuarded[T comparable](a guardedAllocator, n int) []T {
	page := os.Getpagesize()
	size := n * int(unsafe.Sizeof(*new(T)))
	inner := (size/page + 1) * page
	all, err := unix.Mmap(-1, 0, inner+2*page, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		a.Fatal(err)
	}
	a.Cleanup(func() { _ = unix.Munmap(all) })
	if err := unix.Mprotect(all[page:page+inner], unix.PROT_READ|unix.PROT_WRITE); err != nil {
		a.Fatal(err)
	}
	start := page
	if a.atEnd {
		start += inner - size
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&all[start])), n)
}

func newGuarded[T comparable](a guardedAllocator) *T { return &makeGuarded[T](a, 1)[0] }

func TestGuardPagesCatchAnOverrun(t *testing.T) {
	withGuardPages(t, func(a guardedAllocator) {
		defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
		defer func() {
			if faulted := recover() != nil; faulted != a.atEnd {
				t.Errorf("a write past the end faulted: %v", faulted)
			}
		}()
		const lastByteOfRoots = (plane.NumNodePlanes-1)*plane.Capacity + Width - 1
		root := &newGuarded[[lastByteOfRoots]uint8](a)[0]
		makeRoots(new(shark.Board), &new([Width]uint16)[0], root, root)
	})
}

func TestSearchStaysWithinItsBatch(t *testing.T) {
	live, _ := workload.SharkNamed("live")
	set := live.Load().Repeat(plane.MaxBoards + 1)
	withGuardPages(t, func(a guardedAllocator) {
		for _, n := range []int{1, Width - 1, Width, Width + 1, 2*Width + 1, len(set.Cases)} {
			src, dst := makeGuarded[shark.Board](a, n), makeGuarded[int](a, n)
			copy(src, set.Cases)
			newGuarded[Frontier](a).Search(dst, src)
			if !slices.Equal(dst, set.Answers[:n]) || newGuarded[FishLanes](a).Search(&src[n-1]) != dst[n-1] {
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
	withGuardPages(t, func(a guardedAllocator) {
		frontier := newGuarded[Frontier](a)
		roots := frontier.takeFirstBites(wide)
		children := frontier.expandWhileRoom(&roots, 0)
		if expanded := len(wide) - roots.end; roots.end == 0 || children.end != plane.MaxRay*expanded {
			t.Errorf("%d of %d roots have %d children", expanded, len(wide), children.end)
		}

		for _, src := range [][]shark.Board{wide, deep.Load().Repeat(plane.MaxBoards).Cases} {
			dst := makeGuarded[int](a, len(src))
			fishLanes := new(FishLanes)
			newGuarded[Frontier](a).Search(dst, src)
			for i := range src {
				if want := fishLanes.Search(&src[i]); dst[i] != want {
					t.Fatalf("got %d, want %d, for\n%s", dst[i], want, src[i])
				}
			}
		}
	})
}

// newRandom returns a guarded value of random bytes.
func newRandom[T comparable](a guardedAllocator, r *rand.Rand) *T {
	value := newGuarded[T](a)
	raw := unsafe.Slice((*uint8)(unsafe.Pointer(value)), unsafe.Sizeof(*value))
	for i := range raw {
		raw[i] = uint8(r.Uint32())
	}
	return value
}

func TestSharkKernelsStayWithinTheirArraysOnAnyBytes(t *testing.T) {
	r := draw.Seeded(1)
	withGuardPages(t, func(a guardedAllocator) {
		for _, at := range []int{0, plane.Capacity - maxChildren} {
			parents := newRandom[nodeStack](a, r)
			children := newGuarded[nodeStack](a)
			bites := newRandom[bitePlanes](a, r)
			best := newGuarded[scores](a)
			boards, roots := newRandom[[Width]shark.Board](a, r), newRandom[rootList](a, r)
			findRoots(&boards[0], &boards[Width-1], &newGuarded[lanes](a)[0], roots)
			first, last := &parents[0][at], &parents[0][at+Width-1]
			makeRoots(&boards[0], &newGuarded[[Width]uint16](a)[0], first, last)
			for fish := maxFish; fish > 1; fish-- {
				expand[fish](first, last, &newRandom[lanes](a, r)[0], bites, best)
				makeChildren[fish](first, last, bites, &children[0][at])
			}
			flushScores(best)
			for i := range children {
				clear(children[i][at:][:maxChildren])
				if children[i] != [plane.Capacity]uint8{} {
					t.Errorf("plane %d is written outside the children at %d", i, at)
				}
			}
		}
	})
}

func TestGameKernelsStayWithinTheirArraysOnAnyBytes(t *testing.T) {
	r := draw.Seeded(1)
	withGuardPages(t, func(a guardedAllocator) {
		for pieces := stacks.MinPieces; pieces <= stacks.MaxPieces; pieces++ {
			first, second := newRandom[group](a, r), newRandom[group](a, r)
			lastLane, count := uint8(Width-1), uint8(1)
			order := newGuarded[[1 + OrderPadding]uint16](a)
			loadGames(newRandom[stacks.Game](a, r), &order[0], &lastLane, &count, first, newRandom[gameMasks](a, r))
			clear(first.planes[plane.Rounds][:])
			startGames(first)
			playBothGroups[pieces](first, second)
			findRepeats[pieces](first)
			initially := bitsOf(&first.planes[plane.Repeated])
			findRepeats[pieces](first)
			if again := bitsOf(&first.planes[plane.Repeated]); initially != 0 || again != 1<<Width-1 {
				t.Errorf("two checks of one position find repeats in %#x and %#x", initially, again)
			}
			playGroup[pieces](second)
		}
	})
}

func TestUnloadedGamesResumeInScalarCode(t *testing.T) {
	long, _ := workload.StacksNamed("long")
	set := long.Load()
	withGuardPages(t, func(a guardedAllocator) {
		games := newGuarded[GameLanes](a)
		src := makeGuarded[stacks.Game](a, NumGameLanes)
		dst := makeGuarded[int](a, NumGameLanes)
		copy(src, set.Cases)
		games.LoadInOrder(src, 0)
		for games.BeatsScalarCode() {
			games.PlayRound(dst)
		}
		left := games.Playing()
		for games.Playing() > 0 {
			var game packed.Game
			index, played := games.Unload(&game, src)
			dst[index], _, _ = new(packed.History).Finish(&game, played, packed.DenseChecks)
		}
		if left == 0 || left > ScalarMovesPerVector+1 || !slices.Equal(dst, set.Answers[:NumGameLanes]) {
			t.Errorf("%d games were unloaded, and the answers are %v", left, dst)
		}
	})
}
