package counts

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/sys/proc"
)

// Command is the argument with which this program must call Serve.
const Command = "count-under-valgrind"

// A job describes the rows of one workload to a process under valgrind.
type job struct {
	Cases suite.Cases
	Batch int
}

// countWithValgrind counts each workload in a separate process, running one process per CPU.
func countWithValgrind(ctx context.Context, rows []suite.Row, progress ui.Progress) ([]PerCase, error) {
	workloads := suite.ByWorkload(rows)
	counted := make([][]PerCase, len(workloads))
	var (
		mu   sync.Mutex // guards done and progress
		done int
	)
	progress.Show(0, "counting under valgrind")
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.NumCPU())
	// The slowest workloads are listed last, so start from the end.
	for i, rows := range slices.Backward(workloads) {
		group.Go(func() (err error) {
			counted[i], err = simulate(ctx, rows)
			mu.Lock()
			defer mu.Unlock()
			done++
			progress.Show(float64(done)/float64(len(workloads)), "counting under valgrind")
			return err
		})
	}
	err := group.Wait()
	return slices.Concat(counted...), err
}

// simulate runs the rows of one workload under valgrind's callgrind tool.
func simulate(ctx context.Context, rows []suite.Row) (all []PerCase, err error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	input, err := json.Marshal(job{rows[0].Workload.Cases(), rows[0].Batch})
	if err != nil {
		return nil, err
	}
	scratch, err := proc.NewScratch()
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, scratch.Remove()) }()

	cmd := scratch.Command(ctx, scratch.Path(), "valgrind", "--quiet", "--tool=callgrind", "--branch-sim=yes",
		"--callgrind-out-file=counts", "--dump-before="+markerName, program, Command)
	// Asynchronous preemption uses signals, which break callgrind's tracking of calls.
	cmd.Env = append(cmd.Env, "GOMAXPROCS=1", "GODEBUG=asyncpreemptoff=1")
	cmd.Stdin = bytes.NewReader(input)
	if _, err := proc.Output(cmd); err != nil {
		return nil, err
	}
	for i, row := range rows {
		// Dumps are numbered from 1. Each row writes two: one for its setup, then one for its pass.
		dump, err := os.ReadFile(scratch.Path(fmt.Sprint("counts.", 2*i+2)))
		if err != nil {
			return nil, errors.New("it found no symbols in this program")
		}
		totals := parseTotals(string(dump))
		instructions := totals["Ir"]
		mispredicts := totals["Bcm"] + totals["Bim"] // conditional and indirect branches
		if instructions == 0 {
			return nil, errors.New("its output has no count of instructions")
		}
		cases := float64(len(row.Workload.Load().Answers))
		perCase := PerCase{Instructions: instructions / cases, Mispredicts: mispredicts / cases, Simulated: true}
		all = append(all, perCase)
	}
	return all, nil
}

// parseTotals returns the total of each event in a callgrind dump.
func parseTotals(dump string) map[string]float64 {
	fields := func(key string) []string {
		_, rest, _ := strings.Cut(dump, "\n"+key+":")
		line, _, _ := strings.Cut(rest, "\n")
		return strings.Fields(line)
	}
	events := fields("events")
	totals := map[string]float64{}
	for i, field := range fields("totals") {
		if i < len(events) {
			totals[events[i]], _ = strconv.ParseFloat(field, 64)
		}
	}
	return totals
}

const markerName = "github.com/boardbench/boardbench/internal/suite/counts.marker"

// marker makes callgrind dump its counts since the previous call.
//
//go:noinline
func marker() {}

// Serve is the entry point of the process under valgrind.
// It reads a job, and runs one pass of each step between two calls of marker.
func Serve(input io.Reader) error {
	var j job
	if err := json.NewDecoder(input).Decode(&j); err != nil {
		return err
	}
	w, err := j.Cases.Workload()
	if err != nil {
		return err
	}
	for _, row := range suite.Cross([]suite.Workload{w}, suite.Steps()) {
		row.Batch = j.Batch
		runner := row.NewRunner()
		runtime.GC()
		marker()
		runner.Pass()
		marker()
		if err := runner.Check(); err != nil {
			return err
		}
	}
	return nil
}
