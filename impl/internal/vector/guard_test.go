//go:build amd64 && unix && !purego

package vector

import (
	"os"
	"regexp"
	"runtime/debug"
	"slices"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/boardbench/boardbench/internal/cases/draw"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/testenv"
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
		survey((*[256]uint8)(unsafe.Pointer(one[[191]uint8](f))), new([144]uint8), stacks.MaxSize)
	})
}

func TestSearchStaysWithinItsBatch(t *testing.T) {
	set := suite.Repeat(workload.Shark()[1].Load(), maxBoards+1)
	againstGuardPages(t, func(f fence) {
		for _, n := range []int{1, 31, 32, 33, 65, len(set.Cases)} {
			src, dst := guarded[shark.Board](f, n), guarded[int](f, n)
			copy(src, set.Cases)
			if one[Frontier](f).Search(dst, src); !slices.Equal(dst, set.Answers[:n]) {
				t.Errorf("wrong answers in a batch of %d", n)
			}
		}
	})
}

func TestExpandFillsItsWindowAndNoMore(t *testing.T) {
	threeChildren := draw.Where(draw.LiveBoard, func(b shark.Board) bool {
		first := shark.BestHunt(b)[0]
		return len(first.Prey()) == 3 && !slices.ContainsFunc(first.Prey(), func(cell int) bool {
			_, onBoard := first.After[cell].Direction.From(cell)
			return !onBoard
		})
	})
	src := draw.Many(draw.Seeded(1), Width, threeChildren)
	againstGuardPages(t, func(f fence) {
		const at = capacity - window
		stack, best := one[nodes](f), guarded[int](f, Width)
		planted, _ := plant(stack, at, &src[0][0].Number, 0, best)
		if children := expand(stack, at, planted, best); children != window {
			t.Errorf("%d nodes have %d children, want %d", planted, children, window)
		}
	})
}

func TestGameKernelsStayWithinTheirArraysOnAnyBytes(t *testing.T) {
	r := draw.Seeded(1)
	againstGuardPages(t, func(f fence) {
		now, mark, looks, sides := one[position](f), one[position](f), one[lanes](f), one[[Width][256]uint8](f)
		for size := range stacks.MaxSize + 1 {
			survey(&sides[size], one[[144]uint8](f), size)
		}
		for pieces := stacks.MinPieces; pieces <= stacks.MaxPieces; pieces++ {
			junk := unsafe.Slice(&now[0][0][0], unsafe.Sizeof(*now))
			for i := range junk {
				junk[i] = uint8(r.Uint32())
			}
			if played, ended := play(now, sides, pieces, 50, 0); played != 50 || ended != 0 {
				t.Errorf("idle lanes stopped play after %d turns", played)
			}
			clear(looks[:])
			if first, second := watch(now, mark, looks, pieces), watch(now, mark, looks, pieces); first != 0 || second != 1<<Width-1 {
				t.Errorf("two looks at one position find repeats in %#x and %#x", first, second)
			}
		}
	})
}

// Short of registers, avo hands out those of AVX-512, and some instructions assemble with them.
func TestKernelsNeedOnlyAVX2(t *testing.T) {
	if found := regexp.MustCompile(`.*\b[XY](1[6-9]|[23]\d)\b.*`).FindString(testenv.Read(t, "kernels_amd64.s")); found != "" {
		t.Errorf("this needs AVX-512: %s", found)
	}
}
