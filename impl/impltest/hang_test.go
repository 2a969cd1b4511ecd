package impltest

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/bitpack"
	"github.com/boardbench/boardbench/internal/cases/oracle"
	"github.com/boardbench/boardbench/puzzle/shark"
)

// These tests run on synctest's clock, which moves only while every goroutine is blocked.
// A solver hangs by waiting for its test to end.

// sharkWithHook returns a correct implementation that calls before at the start of each batch.
func sharkWithHook(before func(src []shark.Board)) impl.Implementation {
	return impl.Implementation{Name: "faulty", NewShark: func() impl.SharkSolver {
		return sharkFunc(func(dst []int, src []shark.Board) {
			before(src)
			bitpack.New().Shark(dst, src)
		})
	}}
}

func isInvalid(b shark.Board) bool { return b.Validate() != nil }

func TestAHangIsReportedWithItsInput(t *testing.T) {
	trigger := randomBoards().Cases[56]
	for _, test := range []struct {
		name, check string
		hangs       func(src []shark.Board) bool
		want        []string
	}{
		{
			"valid", "shark/random",
			func(src []shark.Board) bool { return slices.Contains(src, trigger) },
			[]string{"case 57 in a batch of 4000, and on that case alone", trigger.String()},
		},
		{
			"concurrent", "shark/concurrent",
			func(src []shark.Board) bool { return slices.Contains(src, trigger) },
			[]string{"case 57 in a batch of 100", fmt.Sprintf("%#v", trigger)},
		},
		{
			"zero", "shark/invalid",
			func(src []shark.Board) bool { return slices.ContainsFunc(src, isInvalid) },
			[]string{"The case is invalid", "In Go: shark.Board{}"},
		},
		{
			"corrupt", "shark/invalid",
			func(src []shark.Board) bool {
				return slices.ContainsFunc(src, func(b shark.Board) bool { return isInvalid(b) && b != shark.Board{} })
			},
			[]string{"case 3 in a batch of 3", "The case is invalid", "In Go: shark.Board{shark.Fish{Number:"},
		},
		{
			"batch", "shark/batches",
			func(src []shark.Board) bool { return len(src) == 33 },
			[]string{"on a batch of 33, but a new solver finishes 33 of those cases"},
		},
		{
			"empty", "shark/batches",
			func(src []shark.Board) bool { return len(src) == 0 },
			[]string{"on an empty batch"},
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				start := time.Now()
				err := runCheck(sharkWithHook(func(src []shark.Board) {
					if test.hangs(src) {
						<-t.Context().Done()
					}
				}), test.check)
				if took := time.Since(start); !errors.Is(err, errHang) || took > 10*time.Second {
					t.Fatalf("got %v after %v, want a hang within 10s", err, took)
				}
				for _, want := range test.want {
					if !strings.Contains(err.Error(), want) {
						t.Errorf("%v\ndoes not say %q", err, want)
					}
				}
			})
		})
	}
}

func TestAConstructorThatHangsIsCaught(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		im := impl.Implementation{NewShark: func() impl.SharkSolver {
			<-t.Context().Done()
			return bitpack.New()
		}}
		if err := runCheck(im, "shark/known"); !errors.Is(err, errHang) {
			t.Errorf("got %v, want a hang", err)
		}
	})
}

func TestTheLimitIsForOneCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := sharkWithHook(func([]shark.Board) { time.Sleep(hangLimit * 9 / 10) })
		if err := runCheck(slow, "shark/batches"); err != nil {
			t.Error(err)
		}
	})
}

func TestTheLimitGrowsWithTheOraclesTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const perCase = time.Second
		slow := sharkWithHook(func(src []shark.Board) { time.Sleep(time.Duration(len(src)) * 5 * perCase) })
		s := sharkSubject(slow, hangLimit)
		s.oracle = func(b shark.Board) (answer, work int) {
			time.Sleep(perCase)
			return oracle.Shark(b)
		}
		if err := s.newSolver().verify(slice(s.random(), 0, 100)); err != nil {
			t.Error(err)
		}
	})
}
