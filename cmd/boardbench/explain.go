package main

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/practice/explain"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/sys/atomicfile"
	"github.com/boardbench/boardbench/puzzle"
	"github.com/boardbench/boardbench/puzzle/shark"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

func (a app) explainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain PUZZLE [FILE]",
		Short: "Show an answer step by step",
		Long: `Explain shows the shark's best sequence of moves, or a stacks game move by move.
For a long game it prints the first turn and the last two; --turns shows others.`,
		Example: `  boardbench gen shark --count 1 | boardbench explain shark
  boardbench explain stacks games.txt --case 2 --turns 10-12
  boardbench explain stacks games.txt --html replay.html`,
		Args: argsBetween(1, 2),
	}
	job := explainJob{app: a, caseNumber: 1}
	var turns explain.Turns
	countFlag(cmd, &job.caseNumber, unlimited, "case", "which case of the input to explain")
	cmd.Flags().StringVar(&job.htmlPath, "html", "", "write a replay to this `file`, and print only the answer")
	cmd.Flags().Func("turns", "the game's turns to show: a `range` such as 7, 7-9 or 990-",
		func(text string) error { return setTurns(&turns, text) })

	runOnPuzzle(cmd, func(name puzzle.Name, paths []string) error {
		path := orStdin(paths)[0]
		if err := a.refuseOverwrite(job.htmlPath, path); err != nil {
			return err
		}
		job.input = suite.NewInput(path, a.stdin)
		job.hasCaseFlag = cmd.Flags().Changed("case")
		turns.Brief = job.htmlPath == ""
		if name == puzzle.Stacks {
			replayGame := func(g stacks.Game) (explain.Replay, error) { return explain.Game(g, turns) }
			return explainCase(job, suite.Stacks(), replayGame)
		}
		if cmd.Flags().Changed("turns") {
			return errors.New("--turns is for stacks: a hunt is always shown whole")
		}
		replayHunt := func(b shark.Board) (explain.Replay, error) { return explain.Hunt(b), nil }
		return explainCase(job, suite.Shark(), replayHunt)
	})
	return cmd
}

// An explainJob says which case to explain, and where the output goes.
type explainJob struct {
	app
	input       suite.Input
	caseNumber  int    // from 1
	hasCaseFlag bool   // the user chose caseNumber
	htmlPath    string // empty for text output
}

// explainCase replays the job's case, and checks the answer if the input includes the expected one.
func explainCase[C puzzle.Case](job explainJob, p suite.Puzzle[C], makeReplay func(C) (explain.Replay, error)) error {
	found, total, err := p.Find(job.input, job.caseNumber)
	if err != nil {
		return err
	}
	replay, err := makeReplay(found.Case)
	if err != nil {
		return err
	}
	text := replay.Text(job.style())
	if job.htmlPath != "" {
		page, err := replay.HTML()
		if err != nil {
			return err
		}
		if err := atomicfile.Write(job.htmlPath, page); err != nil {
			return err
		}
		text = ui.Wrap(replay.Verdict)
	}
	if err := job.print(text); err != nil {
		return err
	}
	if total > 1 && !job.hasCaseFlag {
		job.warn(fmt.Errorf("that was the first of %d cases: choose another with --case", total))
	}
	return found.Check(replay.Answer)
}

func setTurns(turns *explain.Turns, text string) error {
	first, last, isRange := strings.Cut(text, "-")
	if !isRange {
		last = first
	}
	var firstErr, lastErr error
	turns.First, firstErr = strconv.Atoi(cmp.Or(first, "1"))
	turns.Last, lastErr = strconv.Atoi(cmp.Or(last, strconv.Itoa(stacks.MaxTurns)))
	if firstErr != nil || lastErr != nil || turns.First < 1 || turns.Last < turns.First {
		return errors.New("give a turn or a range of turns, such as 7, 7-9 or 990-")
	}
	return nil
}
