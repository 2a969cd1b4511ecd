package why

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"golang.org/x/tools/cover"

	"github.com/boardbench/boardbench/internal/gate/side"
	"github.com/boardbench/boardbench/internal/gate/verdict"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// A block is a run of statements that share a coverage counter.
type block struct {
	*function
	line     int
	executed float64 // statements per op
}

// firstLine returns the text of the line on which b starts.
func (b block) firstLine() string { return b.lineText(b.line) }

// A blockChange is a block of the new side, with its count on the old side.
type blockChange struct {
	block
	executedBefore float64
}

func (c blockChange) increase() float64 { return c.executed - c.executedBefore }

// countStatements reports the statements executed per op, and the blocks whose count rose most.
func (a *analysis) countStatements(ctx context.Context) error {
	n := min(max(a.sampledN(), 2), 1000)
	var blocks [2]map[string][]block
	var totals [2]float64
	err := a.forEachSide(func(s int) (err error) {
		blocks[s], totals[s], err = a.countBlocks(ctx, s, n)
		return err
	})
	if err != nil {
		return err
	}
	oldTotal, newTotal := totals[side.Old], totals[side.New]
	if oldTotal == 0 && newTotal == 0 {
		return nil // the row runs only code without counters, such as test files
	}
	a.why.Statements = new(roundedPair(oldTotal, newTotal))
	if newTotal <= oldTotal {
		return nil // work that only moved between blocks explains nothing
	}

	minIncrease := max(newTotal-oldTotal, oldTotal/100) / 10
	var changes []blockChange
	for _, key := range slices.Sorted(maps.Keys(blocks[side.New])) {
		before, after := blocks[side.Old][key], blocks[side.New][key]
		for i, b := range after {
			change := blockChange{block: b, executedBefore: oldCount(before, after, i)}
			if change.increase() > minIncrease {
				changes = append(changes, change)
			}
		}
	}
	slices.SortStableFunc(changes, func(x, y blockChange) int { return cmp.Compare(y.increase(), x.increase()) })
	for _, c := range truncate(changes) {
		a.why.Blocks = append(a.why.Blocks, verdict.BlockChange{
			Place:      a.programs[side.New].place(c.function, c.line),
			Statements: roundedPair(c.executedBefore, c.executed),
		})
		a.suspects = append(a.suspects, c.function)
	}
	return nil
}

// oldCount returns the old side's count for after[i]. Blocks are matched by index if
// the function has as many as before, and otherwise by the text of their first line.
func oldCount(before, after []block, i int) float64 {
	if len(before) == len(after) {
		return before[i].executed
	}
	hasSameText := func(b block) bool { return b.firstLine() == after[i].firstLine() }
	candidates := seq.Filter(before, hasSameText)
	occurrence := len(seq.Filter(after[:i], hasSameText))
	if occurrence < len(candidates) {
		return candidates[occurrence].executed
	}
	return 0
}

// countBlocks returns the blocks of side s by function key, in source order, and the total statements per op.
// It subtracts the counts of n ops from those of 2n ops, which excludes the set-up.
func (a *analysis) countBlocks(ctx context.Context, s, n int) (blocks map[string][]block, total float64, err error) {
	shortRun, err := a.profileCoverage(ctx, s, n)
	if err != nil {
		return nil, 0, err
	}
	longRun, err := a.profileCoverage(ctx, s, 2*n)
	if err != nil {
		return nil, 0, err
	}
	type position struct {
		file         string
		line, column int
	}
	shortCounts := map[position]int{}
	for _, file := range shortRun {
		for _, b := range file.Blocks {
			shortCounts[position{file.FileName, b.StartLine, b.StartCol}] = b.Count
		}
	}
	blocks = map[string][]block{}
	for _, file := range longRun {
		for _, b := range file.Blocks {
			count := b.Count - shortCounts[position{file.FileName, b.StartLine, b.StartCol}]
			executed := float64(b.NumStmt*count) / float64(n)
			total += executed
			if f := a.programs[s].functionAt(file.FileName, b.StartLine); f != nil {
				blocks[f.key] = append(blocks[f.key], block{function: f, line: b.StartLine, executed: executed})
			}
		}
	}
	return blocks, total, nil
}

// profileCoverage runs n ops of side s with coverage counters.
func (a *analysis) profileCoverage(ctx context.Context, s, n int) ([]*cover.Profile, error) {
	p := a.programs[s]
	if p.coverBinary == "" {
		binary, err := p.CompileWithCoverage(ctx, p.folders)
		if err != nil {
			return nil, err
		}
		p.coverBinary = binary
	}
	if err := a.runWithOutput(ctx, s, n, p.coverBinary, "-test.coverprofile"); err != nil {
		return nil, err
	}
	return cover.ParseProfiles(a.outputPath(s))
}
