package impltest

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/boardbench/boardbench/puzzle"
)

// explainHang returns an errHang that shows the input: the first case of batch on
// which a new solver hangs too, or else the start of the batch.
func (s subject[C]) explainHang(batch []C) error {
	// The hang is already established and this only looks for its cause, so a shorter limit is enough.
	limit := s.limit / 8
	deadline := time.Now().Add(s.limit)
	tried := 0
	for ; tried < len(batch) && time.Now().Before(deadline); tried++ {
		c := batch[tried]
		err := s.guard(limit, []C{c}, func() { s.construct()(make([]int, 1), []C{c}) })
		if errors.Is(err, errHang) {
			return fmt.Errorf("%w on case %d in a batch of %d, and on that case alone\n%s",
				errHang, tried+1, len(batch), describe(c))
		}
	}
	if len(batch) == 0 {
		return fmt.Errorf("%w on an empty batch", errHang)
	}
	return fmt.Errorf("%w on a batch of %d, but a new solver finishes %d of those cases one at a time\n"+
		"Look at the batch's size, at what earlier cases leave behind, and at what solvers share.\n"+
		"The batch is the same in every run. It starts with this case.\n%s",
		errHang, len(batch), tried, describe(batch[0]))
}

// describe includes a Go literal, because no reader accepts the text of an
// invalid case, and the text of a game leaves out the parts that are not in use.
func describe[C puzzle.Case](c C) string {
	var text strings.Builder
	if err := c.Validate(); err != nil {
		fmt.Fprintf(&text, "The case is invalid (%v), so any answer will do.\n", err)
	}
	var zero C
	if c == zero {
		fmt.Fprintf(&text, "In Go: %T{}", c)
	} else {
		fmt.Fprintf(&text, "%sIn Go: %#[1]v", c)
	}
	return text.String()
}
