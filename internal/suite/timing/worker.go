package timing

import (
	"cmp"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/exec"

	"github.com/boardbench/boardbench/internal/cli/exit"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/burst"
	"github.com/boardbench/boardbench/internal/suite/collector"
)

// A worker is a process that runs the bursts of some rows. It holds little but their solvers and
// cases, as a test binary does. Package worker says why that matters to a row that allocates.
type worker struct {
	*Process
	rows    int
	lastSet *suite.Set
}

// A workerKey is what the rows of one worker have in common.
type workerKey struct {
	program string            // or "" for this one
	setting collector.Setting // zero for the environment's
	owner   *series           // nil if the worker is shared
}

// workerKey returns the key of the worker that runs s in a round.
// A row that allocates has one of its own, unless a live heap dwarfs what the others hold.
func (s *series) workerKey(round int) workerKey {
	key := workerKey{setting: s.Setting}
	if len(s.Builds) > 0 {
		key.program = s.Builds[linkOrderOf(round, len(s.Builds))]
	}
	if s.Allocated.Objects > 0 && s.Setting.LiveHeap == 0 {
		key.owner = s
	}
	return key
}

// workers are the running workers of a run.
type workers map[workerKey]*worker

// assign gives s to its worker in a round, and starts that if it is not running.
func (all workers) assign(s *series, round int) (err error) {
	key := s.workerKey(round)
	w := all[key]
	if w == nil {
		if w, err = key.start(); err != nil {
			return err
		}
		all[key] = w
	}
	row := burst.WorkerRow{
		Impl: s.Impl.Name, IsStep: s.IsStep, Batch: s.Batch, Threads: s.Threads,
		LiveHeap: uint64(s.Setting.LiveHeap), Job: s.job,
	}
	row.Job.LongWarmUp = true
	if set := s.Workload.Load(); set != w.lastSet {
		row.Cases, w.lastSet = new(s.Workload.Cases()), set
	}
	r, err := w.call(burst.Message{Add: &row}, s.Row)
	s.Preparation, s.job.Prepared = r.Prepared, &r.Prepared
	s.timer = workerTimer{w, w.rows, s.Row}
	w.rows++
	return err
}

func (k workerKey) start() (w *worker, err error) {
	if k.program == "" {
		if k.program, err = os.Executable(); err != nil {
			return nil, err
		}
	}
	cmd := exec.Command(k.program, burst.WorkerArgument)
	cmd.Stderr = os.Stderr
	if k.setting.GOGC != 0 {
		cmd.Env = append(cmd.Environ(), "GOGC="+k.setting.GOGC.String())
	}
	process, err := Start(cmd)
	return &worker{Process: process}, err
}

// stop ends the workers that match.
func (all workers) stop(matches func(workerKey) bool) (err error) {
	for key, w := range all {
		if matches(key) {
			err = errors.Join(err, w.Close())
			delete(all, key)
		}
	}
	return err
}

// call sends a message about row.
func (w *worker) call(m burst.Message, row suite.Row) (r burst.Reply, err error) {
	writeErr := gob.NewEncoder(blocking(w.requests)).Encode(m)
	switch err := cmp.Or(writeErr, gob.NewDecoder(w.reader).Decode(&r)); {
	case err != nil:
		return r, fmt.Errorf("the process that times %s has ended: %w", row, err)
	case r.IsFinding:
		return r, exit.Findingf("%s", r.Error)
	case r.Error != "":
		return r, errors.New(r.Error)
	}
	return r, nil
}

// A workerTimer runs the bursts of one of a worker's rows.
type workerTimer struct {
	worker *worker
	index  int
	row    suite.Row
}

func (t workerTimer) Run(request burst.Request) (burst.Result, error) {
	r, err := t.worker.call(burst.Message{Index: t.index, Request: request}, t.row)
	return r.Result, err
}
