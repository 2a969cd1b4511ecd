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
	// Round first, because rounding can add a digit: 9.996 must become 10.0, not 10.00.
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', 2, 64), 64)
	exponent := int(math.Floor(math.Log10(math.Abs(rounded))))
	decimals := max(2-exponent, 0)
	return strconv.FormatFloat(x, 'f', decimals, 64)
}

// Count formats n with a noun that takes a plain plural, as in "1 row" or "2 rows".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// RoundTime is Time without trailing zeros, for an axis label such as "10 µs".
func RoundTime(ns float64) string {
	number, unit, _ := strings.Cut(Time(ns), " ")
	if strings.Contains(number, ".") {
		number = strings.TrimSuffix(strings.TrimRight(number, "0"), ".")
	}
	return number + " " + unit
}

// ShortList joins the first few names with commas, and says how many more there are.
func ShortList(names []string) string {
	const maxListed = 8
	if len(names) > maxListed {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:maxListed], ", "), len(names)-maxListed)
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

// OrDash formats x, or returns "-" if it is nil.
func OrDash(x *float64, format func(float64) string) string {
	if x == nil {
		return "-"
	}
	return format(*x)
}

// Whole formats x without its fraction.
func Whole(x float64) string { return fmt.Sprintf("%.0f", x) }

// List joins words with commas, and the last two with lastSeparator.
func List(words []string, lastSeparator string) string {
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + lastSeparator + words[last]
	}
	return strings.Join(words, "")
}
