package ui

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"golang.org/x/perf/benchunit"
)

// Time formats nanoseconds to three digits, as in "41.5 ns" or "1.20 µs".
func Time(ns float64) string {
	if ns < 1 {
		return Number(ns) + " ns"
	}
	scaler := benchunit.CommonScale([]float64{ns / 1e9}, benchunit.Decimal)
	return Number(ns/1e9/scaler.Factor) + " " + scaler.Prefix + "s"
}

// Number formats x to three significant digits, or as a whole number if it has more.
func Number(x float64) string {
	if x == 0 {
		return "0"
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', 2, 64), 64)
	return strconv.FormatFloat(x, 'f', max(2-int(math.Floor(math.Log10(math.Abs(rounded)))), 0), 64)
}

// Count formats n with a noun that takes a plain plural, as in "1 row" or "2 rows".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// RoundTime is Time without trailing zeros, for a tick such as "10 µs".
func RoundTime(ns float64) string {
	number, unit, _ := strings.Cut(Time(ns), " ")
	if strings.Contains(number, ".") {
		number = strings.TrimSuffix(strings.TrimRight(number, "0"), ".")
	}
	return number + " " + unit
}

// Some lists the first few of names, and counts the rest.
func Some(names []string) string {
	const most = 8
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// Bytes formats a size to three digits, as in "896 B" or "80.0 KiB".
func Bytes(size float64) string {
	if size < 1024 {
		return fmt.Sprintf("%.0f B", size)
	}
	scaler := benchunit.CommonScale([]float64{size}, benchunit.Binary)
	return Number(size/scaler.Factor) + " " + scaler.Prefix + "B"
}

// Percent formats a share as a whole percentage.
func Percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }
