package solve

import (
	"context"
	"errors"
	"io"

	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/puzzle"
)

// A feeder parses the inputs into batches. It wraps each input's reader, so that
// it can send the current batch before any read that could block.
type feeder[C puzzle.Case] struct {
	stop                   <-chan struct{}
	newReader              func(io.Reader, string) puzzle.Reader[C]
	free, toSolve, toWrite chan *batch[C]

	input   io.Reader
	current *batch[C]
}

func (f *feeder[C]) feed(inputs []suite.Input) error {
	defer close(f.toSolve)
	defer close(f.toWrite)
	f.current = <-f.free
	for _, input := range inputs {
		if err := f.feedOne(input); err != nil {
			return err
		}
	}
	return nil
}

func (f *feeder[C]) feedOne(input suite.Input) error {
	in, err := input.Open()
	if err != nil {
		return err
	}
	defer in.Close()
	f.input = in
	f.current.input = input.Name
	f.current.first = 0
	for r := f.newReader(f, input.Name); ; {
		c, err := r.Read()
		if errors.Is(err, io.EOF) {
			return f.send()
		}
		if err != nil {
			return errors.Join(err, f.send())
		}
		f.current.cases = append(f.current.cases, c)
		if expected, ok := r.Expected(); ok {
			f.current.checks = append(f.current.checks, check{expected, len(f.current.cases) - 1})
		}
	}
}

func (f *feeder[C]) Read(p []byte) (int, error) {
	if err := f.send(); err != nil {
		return 0, err
	}
	return f.input.Read(p)
}

func (f *feeder[C]) send() error {
	sent := f.current
	if len(sent.cases) == 0 && len(sent.checks) == 0 {
		return nil
	}
	input, first := sent.input, sent.first+len(sent.cases)
	f.toSolve <- sent
	f.toWrite <- sent
	select {
	case f.current = <-f.free:
		f.current.input = input
		f.current.first = first
		f.current.cases = f.current.cases[:0]
		f.current.checks = f.current.checks[:0]
		return nil
	case <-f.stop:
		f.current = new(batch[C])
		return context.Canceled
	}
}
