package probe

// An edit replaces every occurrence of from in testing/benchmark.go.
type edit struct{ from, to string }

// extend returns the edit that inserts addition after code.
func extend(code, addition string) edit { return edit{code, code + addition} }

// extendLine returns the edit that adds a statement to the line that ends in code.
func extendLine(code, statement string) edit {
	return edit{code + "\n", code + "; " + statement + "\n"}
}

// edits make benchmark.go call the hooks in overlay/hooks.go. They preserve its line numbers.
var edits = []edit{
	// Follow the timer, and replace its clock.
	{"b.start = highPrecisionTimeNow()", "b.start = probeStart()"},
	{"b.duration += highPrecisionTimeSince(b.start)", "b.duration += probeStop(b.start)"},
	{"d += highPrecisionTimeSince(b.start)", "d += probeSince(b.start)"},
	extend("func (b *B) ResetTimer() {", " probeReset(b)"),

	// Run hooks around each call of a benchmark function, and at the end of a sub-benchmark.
	extendLine("b.parallelism = 1", "probeEnter(b)"),
	extendLine("b.previousN = n", "probeLeave(b)"),
	extend("func (b *B) Run(name string, f func(b *B)) bool {", " defer probeRunning(b)"),

	// Run only the requested benchmarks.
	extendLine(".match.fullName(&b.common, name)", "ok = ok && probeWants(benchName)"),

	// Print each name at the start of a line, whatever the benchmark has printed.
	{`"%-*s\t"`, `"\n%-*s\t"`},

	// Keep a panic from being reported as a pass. The first edit adds a field to B.
	{"\tpreviousN ", "\tprobeInCall bool; previousN "},
	{"b.signal <- true", "probeSignal(b)"},
}
