package why

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"golang.org/x/tools/cover"

	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// A block is statements that run together, and how many run in an op.
type block struct {
	*function
	line     int
	executed float64
}

// countStatements takes the counts of n ops from those of 2n, which leaves out the set-up.
func (in *inquiry) countStatements(ctx context.Context) error {
	n := min(max(in.row.Method.N, 2), 1000)
	var blocks [2]map[string][]block // by function, in order
	var totals [2]float64
	if err := in.onBothSides(func(side int) (err error) {
		blocks[side], totals[side], err = in.blocksOf(ctx, side, n)
		return err
	}); err != nil || totals == [2]float64{} { // test files are not counted
		return err
	}
	in.why.Statements = &verdict.Medians{Old: rounded(totals[0]), New: rounded(totals[1])}

	type rise struct {
		block
		before float64
	}
	var rises []rise
	for _, key := range slices.Sorted(maps.Keys(blocks[1])) {
		for i, b := range blocks[1][key] {
			// What only moved from one block to another explains nothing.
			if before := executedBefore(blocks[0][key], blocks[1][key], i); totals[1] > totals[0] && b.executed-before > max(totals[1]-totals[0], totals[0]/100)/10 {
				rises = append(rises, rise{b, before})
			}
		}
	}
	slices.SortStableFunc(rises, func(a, b rise) int { return cmp.Compare(b.executed-b.before, a.executed-a.before) })
	for _, r := range rises[:min(len(rises), most)] {
		in.why.Blocks = append(in.why.Blocks, verdict.BlockChange{
			Place: in.programs[1].place(r.function, r.line), Statements: verdict.Medians{Old: rounded(r.before), New: rounded(r.executed)},
		})
		in.suspect(r.function)
	}
	return nil
}

// executedBefore finds a block's old self: by its place if the function has kept its shape, and else by its first line.
func executedBefore(before, after []block, i int) float64 {
	if len(before) == len(after) {
		return before[i].executed
	}
	alike := func(blocks []block) []block {
		return slices.DeleteFunc(slices.Clone(blocks), func(b block) bool { return b.text(b.line) != after[i].text(after[i].line) })
	}
	if candidates, nth := alike(before), len(alike(after[:i])); nth < len(candidates) {
		return candidates[nth].executed
	}
	return 0
}

func (in *inquiry) blocksOf(ctx context.Context, side, n int) (blocks map[string][]block, total float64, err error) {
	p := in.programs[side]
	if p.counting == "" {
		binary, err := p.CompileCounting(ctx, p.folders)
		if err != nil {
			return nil, 0, err
		}
		p.counting = binary
	}
	var counts [2][]*cover.Profile
	for i := range counts {
		path, err := in.runWriting(ctx, side, (i+1)*n, p.counting, "-test.coverprofile")
		if err == nil {
			counts[i], err = cover.ParseProfiles(path)
		}
		if err != nil {
			return nil, 0, err
		}
	}
	type position struct {
		file         string
		line, column int
	}
	shorter := map[position]int{}
	for _, file := range counts[0] {
		for _, b := range file.Blocks {
			shorter[position{file.FileName, b.StartLine, b.StartCol}] = b.Count
		}
	}
	blocks = map[string][]block{}
	for _, file := range counts[1] {
		for _, b := range file.Blocks {
			executed := float64(b.NumStmt*(b.Count-shorter[position{file.FileName, b.StartLine, b.StartCol}])) / float64(n)
			total += executed
			if f := p.functionAt(file.FileName, b.StartLine); f != nil {
				blocks[f.key] = append(blocks[f.key], block{f, b.StartLine, executed})
			}
		}
	}
	return blocks, total, nil
}
