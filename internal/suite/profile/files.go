package profile

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/google/pprof/profile"

	"github.com/boardbench/boardbench/internal/sys/atomicfile"
)

// Suffixes of a row's file names.
const (
	cpuSuffix    = ".cpu.pprof"
	allocsSuffix = ".allocs.pprof"
	flameSuffix  = ".flame.svg"
)

// Files returns three files in dir for each row: CPU and allocation profiles for go tool pprof, and a flame graph.
func Files(profiles []Profile, dir string) ([]atomicfile.File, error) {
	var files []atomicfile.File
	for _, p := range profiles {
		cpu, cpuErr := encode(p.cpu)
		allocs, allocsErr := encode(p.allocs)
		if err := cmp.Or(cpuErr, allocsErr); err != nil {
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
		// The binary's path would be the only local path left in the profile, and only pprof -disasm needs it.
		for _, mapping := range p.Mapping {
			_, mapping.File = filepath.Split(mapping.File)
		}
	}
	var data bytes.Buffer
	err := p.Write(&data)
	return data.Bytes(), err
}

func (p Profile) path(dir, suffix string) string {
	name := fmt.Sprintf("%s-%s-%s%s", p.Workload.Puzzle, p.Workload.Name, p.Impl.Name, suffix)
	return filepath.Join(dir, name)
}
