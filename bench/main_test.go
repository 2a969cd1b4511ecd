package bench

import (
	"flag"
	"log"
	"testing"
)

// TestMain keeps the example, which runs every solver, short in a test run and out of a benchmark's profiles.
func TestMain(m *testing.M) {
	flag.Parse()
	switch {
	case flagValue("test.bench") == "":
		setFlag("test.benchtime", "1x")
	case flagValue("test.run") == "":
		setFlag("test.run", "^Test")
	}
	m.Run()
}

func flagValue(name string) string { return flag.Lookup(name).Value.String() }

func setFlag(name, value string) {
	if err := flag.Set(name, value); err != nil {
		log.Fatal(err)
	}
}
