package suite

import (
	"fmt"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/internal/sys/seq"
	"github.com/boardbench/boardbench/puzzle"
)

// A Selection chooses a subset of the suite. An empty field selects everything.
type Selection struct {
	Puzzle    string
	Impls     []string
	Workloads []string
	Input     *Input // if set, replaces the named workloads
}

// Rows returns each selected workload with each selected implementation that
// solves it, ordered by workload. An empty result is an error.
func (s Selection) Rows(from []impl.Implementation) ([]Row, error) {
	impls, err := pick("implementation", s.Impls, from, func(im impl.Implementation) string { return im.Name })
	if err != nil {
		return nil, fmt.Errorf("%w\nIf you have just added it to impl/all, rebuild this program: "+
			"go install ./cmd/boardbench", err)
	}
	for _, im := range impls {
		if err := CheckAvailable(im); err != nil && len(s.Impls) > 0 {
			return nil, err
		}
	}
	workloads, err := s.PickWorkloads()
	if err != nil {
		return nil, err
	}
	rows := Cross(workloads, impls)
	if len(rows) == 0 {
		alternatives := implNames(Cross(workloads[:1], from))
		return nil, fmt.Errorf("%s does not solve %s: choose from %s",
			strings.Join(s.Impls, ", "), workloads[0].Puzzle, strings.Join(alternatives, ", "))
	}
	return rows, nil
}

// CheckAvailable returns an error if im cannot run on this machine.
func CheckAvailable(im impl.Implementation) error {
	if im.Unavailable != nil {
		return fmt.Errorf("%s is unavailable: %w", im.Name, im.Unavailable)
	}
	return nil
}

// PickWorkloads returns the selected workloads, of which there is at least one.
func (s Selection) PickWorkloads() ([]Workload, error) {
	var name puzzle.Name
	workloads := Workloads()
	kind := "workload"
	if s.Puzzle != "" {
		var err error
		name, err = puzzle.ParseName(s.Puzzle)
		if err != nil {
			return nil, err
		}
		workloads = slices.DeleteFunc(workloads, func(w Workload) bool { return w.Puzzle != name })
		kind = string(name) + " workload"
	}
	if s.Input != nil {
		w, err := s.Input.load(name)
		return []Workload{w}, err
	}
	return pick(kind, s.Workloads, workloads, func(w Workload) string { return w.Name })
}

// Cross pairs each workload with each implementation that can solve it on this machine.
func Cross(workloads []Workload, impls []impl.Implementation) []Row {
	var rows []Row
	for _, w := range workloads {
		for _, im := range impls {
			if im.Unavailable == nil && im.Solves(w.Puzzle) {
				rows = append(rows, Row{Workload: w, Impl: im})
			}
		}
	}
	return rows
}

// pick returns the choices with the wanted names, in the order of wanted and without duplicates.
// If wanted is empty, it returns all choices. Errors call a choice by kind.
func pick[T any](kind string, wanted []string, choices []T, nameOf func(T) string) ([]T, error) {
	if len(wanted) == 0 {
		return choices, nil
	}
	names := seq.Map(choices, nameOf)
	var picked []T
	for i, name := range wanted {
		index := slices.Index(names, name)
		if index < 0 {
			return nil, fmt.Errorf("unknown %s %q: choose from %s", kind, name, strings.Join(names, ", "))
		}
		if !slices.Contains(wanted[:i], name) {
			picked = append(picked, choices[index])
		}
	}
	return picked, nil
}

// ByWorkload splits items into one group per workload.
func ByWorkload[T interface{ WorkloadName() string }](items []T) [][]T {
	return seq.GroupBy(items, T.WorkloadName)
}

// WorkloadsOf returns the workloads of rows.
func WorkloadsOf(rows []Row) []Workload {
	return seq.Map(ByWorkload(rows), func(group []Row) Workload { return group[0].Workload })
}

// InBatches returns copies of rows that pass size cases to each call of the solver.
func InBatches(rows []Row, size int) (batched []Row) {
	for _, group := range ByWorkload(rows) {
		w := group[0].Workload.ForBatch(size)
		for _, row := range group {
			row.Workload = w
			row.Batch = size
			batched = append(batched, row)
		}
	}
	return batched
}

// CheckBaseline returns an error if baseline is neither empty nor the implementation of one of rows.
func CheckBaseline(rows []Row, baseline string) error {
	names := implNames(rows)
	if baseline != "" && !slices.Contains(names, baseline) {
		return fmt.Errorf("the baseline %q is not among the rows: choose from %s", baseline, strings.Join(names, ", "))
	}
	return nil
}

// WorkloadName lets ByWorkload group rows and types that embed a Row.
func (r Row) WorkloadName() string { return r.Workload.Name }

// implNames returns the names of the implementations in rows, each once.
func implNames(rows []Row) []string {
	return seq.Distinct(seq.Map(rows, func(r Row) string { return r.Impl.Name }))
}
