package main

import (
	"encoding/csv"
	"fmt"
	"strconv"
	"strings"
)

// benchstatScript writes {old,new}-interleaved.txt and {old,new}-usual.txt to the parent of the repository.
// Its %s is the list of rows.
const benchstatScript = `
SECONDS=0
go test -c -o ../new.test
git stash -q -u
go test -c -o ../old.test

: >../old-interleaved.txt >../new-interleaved.txt
while [ $SECONDS -lt 30 ]; do
	for row in %s; do
		for side in old new; do
			../$side.test -test.bench $row -test.benchtime 50ms >>../$side-interleaved.txt
		done
	done
done

for side in old new; do
	../$side.test -test.bench . -test.benchtime 100ms -test.count 10 >../$side-usual.txt
done`

// judgeWithBenchstat records benchstat's verdicts on t, obtained in three ways:
//   - usual: all runs of one side, then all runs of the other;
//   - interleaved: alternating runs, as benchstat's manual advises, for as long as compare's budget;
//   - strict: the interleaved runs, with compare's threshold and its false alarm rate over six rows.
func (c *calibrator) judgeWithBenchstat(t trial) {
	shell(t.dir, fmt.Sprintf(benchstatScript, strings.Join(sixRows, " ")))
	c.recordBenchstat(t, "benchstat-usual", "usual", 0.05, 0)
	c.recordBenchstat(t, "benchstat-interleaved", "interleaved", 0.05, 0)
	c.recordBenchstat(t, "benchstat-strict", "interleaved", 0.01/float64(len(sixRows)), 2)
}

// recordBenchstat compares old-RUNS.txt with new-RUNS.txt, and records a verdict for each row.
func (c *calibrator) recordBenchstat(t trial, tool, runs string, alpha, thresholdPercent float64) {
	const script = "./benchstat -alpha %g -format csv -filter .unit:ns/op old-%s.txt new-%s.txt 2>/dev/null"
	out := shell(c.dir, fmt.Sprintf(script, alpha, runs, runs))
	table := csv.NewReader(strings.NewReader(out))
	table.FieldsPerRecord = -1
	records, err := table.ReadAll()
	must(err)

	const nameColumn, changeColumn, pColumn = 0, 5, 6
	for _, record := range records {
		if len(record) <= pColumn || !strings.HasPrefix(record[pColumn], "p=") {
			continue // not a benchmark's line
		}
		row, _, _ := strings.Cut(record[nameColumn], "-") // drop the GOMAXPROCS suffix
		c.recordVerdict(t, tool, row, benchstatVerdict(record[changeColumn], thresholdPercent), "-")
	}
}

// benchstatVerdict interprets benchstat's change column, which is a percentage, or "~" if it is not significant.
func benchstatVerdict(change string, thresholdPercent float64) string {
	percent, err := strconv.ParseFloat(strings.TrimSuffix(change, "%"), 64)
	switch {
	case err == nil && percent > thresholdPercent:
		return "slower"
	case err == nil && percent < -thresholdPercent:
		return "faster"
	}
	return "inconclusive"
}
