// Worker solves rows for scripts/record. It links no other command, so the collector has as little
// static data to scan as in a test binary.
package main

import (
	"log"

	_ "github.com/boardbench/boardbench/internal/suite/worker"
)

func main() { log.Fatal("only boardbench record can start this program") }
