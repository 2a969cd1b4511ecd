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
		seat(new(stacks.Game), nil, &onBoardBySize[0], &unusedByCount[0], &new(group).planes[0][0], (*[256]uint8)(unsafe.Pointer(one[[143]uint8](f))))
	})
}

func TestSearchStaysWithinItsBatch(t *testing.T) {
	live, _ := workload.SharkNamed("live")
	set := live.Load().Repeat(maxBoards + 1)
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

func TestAFullLevelTakesTheMostChildren(t *testing.T) {
	threeChildren := draw.Where(draw.LiveBoard, func(b shark.Board) bool {
		first := shark.BestHunt(b)[0]
		return len(first.Prey()) == 3 && !slices.ContainsFunc(first.Prey(), func(cell int) bool {
			_, onBoard := first.After[cell].Direction.From(cell)
			return !onBoard
		})
	})
	src := draw.Many(draw.Seeded(1), plane.Capacity+1, threeChildren)
	againstGuardPages(t, func(f fence) {
		frontier, dst := one[Frontier](f), guarded[int](f, len(src))
		frontier.addRoots(dst, src, 0)
		frontier.step(dst, mostFish)
		if children := frontier.sizes[mostFish-1]; children != mostChildren {
			t.Errorf("%d nodes have %d children, want %d", Width, children, mostChildren)
		}
		one[Frontier](f).Search(dst, src)
		for i, b := range src {
			if want := shark.Solve(b).Answer; dst[i] != want {
				t.Fatalf("got %d, want %d, for\n%s", dst[i], want, b)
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
			parents, children, found := junk[level](f, r), one[level](f), junk[bites](f, r)
			makeRoots(junk[[Width]shark.Board](f, r), &parents[0][at])
			for fish := mostFish; fish > 1; fish-- {
				expand[fish](&parents[0][at], junk[lanes](f, r), found)
				makeChildren[fish](&parents[0][at], found, junk[lanes](f, r), &children[0][at])
			}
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
			seat(junk[stacks.Game](f, r), nil, junk[boardSides](f, r), junk[[plane.Tail]uint8](f, r), &first.planes[plane.Arrivals+1][Width-2], one[[256]uint8](f))
			clear(first.planes[plane.Rounds][:])
			admit(first)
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
		table, src, dst := one[Table](f), guarded[stacks.Game](f, Seats), guarded[int](f, Seats)
		copy(src, set.Cases)
		table.SeatInOrder(src, 0)
		for table.ServesMoreThan(ScalarGames) {
			table.PlayRound(dst)
		}
		left := table.Playing()
		for table.Playing() > 0 {
			var game packed.Game
			index, played := table.Evict(&game, src)
			dst[index], _, _ = new(packed.History).Finish(&game, played)
		}
		if left == 0 || left > ScalarGames || !slices.Equal(dst, set.Answers[:Seats]) {
			t.Errorf("%d games were handed over, and the answers are %v", left, dst)
		}
	})
}
