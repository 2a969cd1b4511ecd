package profile

import (
	"bytes"
	"fmt"
	"path/filepath"

	"github.com/google/pprof/profile"

	"github.com/boardbench/boardbench/internal/sys/atomicfile"
)

// The endings of a row's files.
const (
	cpuSuffix    = ".cpu.pprof"
	allocsSuffix = ".allocs.pprof"
	flameSuffix  = ".flame.svg"
)

// Files returns profiles as files in dir: two of each for go tool pprof, and a flame graph.
func Files(profiles []Profile, dir string) ([]atomicfile.File, error) {
	var files []atomicfile.File
	for _, p := range profiles {
		cpu, err := encode(p.cpu)
		if err != nil {
			return nil, err
		}
		allocs, err := encode(p.allocs)
		if err != nil {
			return nil, err
		}
		flame := flameGraph(p.cpu, origin{p.Impl.Name, p.Workload.String(), p.samples})
		files = append(files,
			atomicfile.File{Path: p.path(dir, cpuSuffix), Data: cpu},
			atomicfile.File{Path: p.path(dir, allocsSuffix), Data: allocs},
			atomicfile.File{Path: p.path(dir, flameSuffix), Data: []byte(flame)})
	}
	return files, nil
}

func encode(p *profile.Profile) ([]byte, error) {
	p = p.Compact()
	if builtWithTrimpath() {
		// The binary's own path is then the only one of this machine, and only pprof -disasm needs it.
		for _, mapping := range p.Mapping {
			_, mapping.File = filepath.Split(mapping.File)
		}
	}
	var data bytes.Buffer
	err := p.Write(&data)
	return data.Bytes(), err
}

func (p Profile) path(dir, suffix string) string {
	return filepath.Join(dir, fmt.Sprintf("%s-%s-%s%s", p.Workload.Puzzle, p.Workload.Name, p.Impl.Name, suffix))
}
