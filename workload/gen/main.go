// Gen draws the workloads' sets, has the oracle answer them, and writes them to ./data.
package main

import (
	"bytes"
	"fmt"
	"log"

	"github.com/boardbench/boardbench/internal/cases/oracle"
	"github.com/boardbench/boardbench/internal/sys/atomicfile"
	"github.com/boardbench/boardbench/puzzle"
	"github.com/boardbench/boardbench/workload"
)

func main() {
	all := files(workload.Shark(), oracle.Shark)
	all = append(all, files(workload.Stacks(), oracle.Stacks)...)
	if err := atomicfile.WriteAll(all...); err != nil {
		log.Fatal(err)
	}
}

func files[C puzzle.Case](workloads []workload.Workload[C], solve oracle.Func[C]) (files []atomicfile.File) {
	for _, w := range workloads {
		var text bytes.Buffer
		count, total := 0, 0
		for c := range w.Generate(w.Seed) {
			answer, work := solve(c)
			fmt.Fprintf(&text, "%s%d\n", c, answer)
			total += work
			count++
			if count == w.Size {
				break
			}
		}
		files = append(files, atomicfile.File{
			Path: "data/" + w.Name + ".txt",
			Data: fmt.Appendf(nil, "work: %d\n%s", total, &text),
		})
	}
	return files
}
