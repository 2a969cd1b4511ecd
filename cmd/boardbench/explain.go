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
		Long: `Explain shows the shark's best hunt bite by bite, or a game move by move. Of a
long game it prints the first turn and the last two, unless given --turns.`,
		Example: `  boardbench gen shark --count 1 | boardbench explain shark
  boardbench explain stacks games.txt --case 2 --turns 10-12
  boardbench explain stacks games.txt --html replay.html`,
		Args:              arguments(1, 2),
		ValidArgsFunction: completePuzzle,
	}
	e := explanation{app: a, number: 1}
	var turns explain.Turns
	countFlag(cmd, &e.number, unlimited, "case", "which case of the input")
	cmd.Flags().StringVar(&e.page, "html", "", "write a replay to this `file`, and print only the answer")
	cmd.Flags().Func("turns", "the game's turns to show: a `range` such as 7, 7-9 or 990-", func(text string) error { return setTurns(&turns, text) })

	cmd.RunE = func(_ *cobra.Command, args []string) error {
		name, err := puzzle.ParseName(args[0])
		if err != nil {
			return err
		}
		if err := a.checkOutput(e.page, append(args[1:], "-")[0]); err != nil {
			return err
		}
		e.input, e.chosen, turns.Brief = a.inputs(args[1:])[0], cmd.Flags().Changed("case"), e.page == ""
		if name == puzzle.Stacks {
			return explainCase(e, suite.Stacks(), func(g stacks.Game) (explain.Replay, error) { return explain.Game(g, turns) })
		}
		if cmd.Flags().Changed("turns") {
			return errors.New("--turns is for stacks: a hunt is always shown whole")
		}
		return explainCase(e, suite.Shark(), func(b shark.Board) (explain.Replay, error) { return explain.Hunt(b), nil })
	}
	return cmd
}

// An explanation is which case to explain, and where to.
type explanation struct {
	app
	input  suite.Input
	number int
	chosen bool
	page   string
}

func explainCase[C puzzle.Case](e explanation, p suite.Puzzle[C], tell func(C) (explain.Replay, error)) error {
	found, total, err := p.Find(e.input, e.number)
	if err != nil {
		return err
	}
	replay, err := tell(found.Case)
	if err != nil {
		return err
	}
	text := replay.Text(e.style())
	if e.page != "" {
		page, err := replay.HTML()
		if err != nil {
			return err
		}
		if err := atomicfile.Write(e.page, page); err != nil {
			return err
		}
		text = ui.Wrap(replay.Verdict)
	}
	if err := e.print(text); err != nil {
		return err
	}
	if total > 1 && !e.chosen {
		e.warn(fmt.Errorf("that was the first of %d cases: choose another with --case", total))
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
