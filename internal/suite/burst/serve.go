package burst

import (
	"bufio"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/internal/cli/exit"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/heap"
)

// WorkerArgument is the sole argument of a program that is to call Serve.
const WorkerArgument = "time-rows"

// A Message asks a worker to add a row, or else to run a burst of the row with an index.
// Each message and reply is a gob stream of its own, so that no buffer stays in the worker's heap.
type Message struct {
	Add     *WorkerRow
	Index   int
	Request Request
}

// A WorkerRow describes a row and its job to a worker.
type WorkerRow struct {
	Cases          *suite.Cases // nil if they are the previous row's
	Impl           string
	IsStep         bool
	Batch, Threads int
	LiveHeap       uint64 // in bytes, and the same for all rows of a worker
	Job            Job
}

// A Reply answers a Message.
type Reply struct {
	Prepared  Preparation
	Result    Result
	Error     string
	IsFinding bool
}

// Serve is a worker's main function. It answers the requests on standard input, until that is closed.
func Serve(impls []impl.Implementation) error {
	requests, replies := bufio.NewReader(os.Stdin), os.Stdout
	os.Stdout = os.Stderr // for a solver that prints
	s := server{impls: impls, procs: runtime.GOMAXPROCS(1)}
	for {
		var q Message
		if err := gob.NewDecoder(requests).Decode(&q); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		var r Reply
		var err error
		if q.Add != nil {
			r.Prepared, err = s.add(*q.Add)
		} else {
			r.Result, err = s.timers[q.Index].Run(q.Request)
		}
		if err != nil {
			r.Error, r.IsFinding = err.Error(), exit.Code(err) == 1
		}
		if err := gob.NewEncoder(replies).Encode(r); err != nil {
			return err
		}
	}
}

// A server is the state of a worker.
type server struct {
	impls    []impl.Implementation
	procs    int // the GOMAXPROCS that it started with
	workload suite.Workload
	liveHeap *heap.LiveHeap
	timers   []*Timer
}

func (s *server) add(r WorkerRow) (p Preparation, err error) {
	if r.Cases != nil {
		if s.workload, err = r.Cases.Workload(); err != nil {
			return p, err
		}
	}
	if s.liveHeap == nil {
		s.liveHeap = heap.NewLiveHeap(r.LiveHeap)
	}
	if r.Threads > 0 {
		runtime.GOMAXPROCS(s.procs)
	}
	impls := suite.WithPool(s.impls)
	if r.IsStep {
		impls = suite.Steps()
	}
	for _, row := range suite.Cross([]suite.Workload{s.workload}, impls) {
		if row.Impl.Name != r.Impl {
			continue
		}
		row.Batch, row.Threads = r.Batch, r.Threads
		t, err := r.Job.Start(row)
		if err != nil {
			return p, err
		}
		s.timers = append(s.timers, t)
		return t.Preparation, nil
	}
	return p, fmt.Errorf("%s has no implementation %s", os.Args[0], r.Impl)
}
