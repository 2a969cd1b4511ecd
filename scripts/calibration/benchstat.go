package main

import (
	"encoding/csv"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// benchstat judges t in three ways: as is usual; from runs that take turns, as
// its manual advises, for as long as compare may take; and from those same runs
// with compare's threshold and its chance of a false alarm in six rows.
func (l *lab) benchstat(t trial) {
	l.shell(t.dir, `
		SECONDS=0
		go test -c -o ../new.test; git stash -q -u; go test -c -o ../old.test
		: >../old-turns.txt >../new-turns.txt
		while [ $SECONDS -lt 30 ]; do
			for row in `+strings.Join(sixRows, " ")+`; do
				for side in old new; do ../$side.test -test.bench $row -test.benchtime 50ms >>../$side-turns.txt; done
			done
		done
		for side in old new; do ../$side.test -test.bench . -test.benchtime 100ms -test.count 10 >../$side-usual.txt; done`)
	l.readBenchstat(t, "benchstat-usual", "usual", 0.05, 0)
	l.readBenchstat(t, "benchstat-interleaved", "turns", 0.05, 0)
	l.readBenchstat(t, "benchstat-strict", "turns", 0.01/float64(len(sixRows)), 2)
}

func (l *lab) readBenchstat(t trial, tool, runs string, alpha, threshold float64) {
	table := csv.NewReader(strings.NewReader(l.shell(l.dir, fmt.Sprintf("./benchstat -alpha %g -format csv -filter .unit:ns/op old-%s.txt new-%[2]s.txt 2>/dev/null", alpha, runs))))
	table.FieldsPerRecord = -1
	records, err := table.ReadAll()
	must(err)
	const changeColumn, pColumn = 5, 6
	for _, record := range records {
		if len(record) <= pColumn || !strings.HasPrefix(record[pColumn], "p=") {
			continue
		}
		said := "inconclusive"
		if change, err := strconv.ParseFloat(strings.TrimSuffix(record[changeColumn], "%"), 64); err == nil && math.Abs(change) > threshold {
			said = map[bool]string{true: "slower", false: "faster"}[change > 0]
		}
		row, _, _ := strings.Cut(record[0], "-")
		l.noteRow(t, tool, row, said, "-")
	}
}
