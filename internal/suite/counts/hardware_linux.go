package counts

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite"
)

// An event is something that the kernel can count.
type event struct {
	kind   uint32
	config uint64
}

func byHardware(rows []suite.Row, progress ui.Progress) ([]PerCase, error) {
	return byEvents(rows, event{unix.PERF_TYPE_HARDWARE, unix.PERF_COUNT_HW_INSTRUCTIONS}, event{unix.PERF_TYPE_HARDWARE, unix.PERF_COUNT_HW_BRANCH_MISSES}, progress)
}

func byEvents(rows []suite.Row, instructions, mispredicts event, progress ui.Progress) (all []PerCase, err error) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for i, row := range rows {
		progress.Show(float64(i)/float64(len(rows)), "counting "+row.String())
		runner, err := row.Verify()
		if err != nil {
			return nil, err
		}
		var c PerCase
		if c.Instructions, err = instructions.during(runner.Pass); err == nil {
			c.Mispredicts, err = mispredicts.during(runner.Pass)
		}
		if err == nil && c.Instructions == 0 {
			err = errors.New("they stay at 0")
		}
		if err != nil {
			return nil, Unavailable{fmt.Sprintf("the kernel offers no hardware counters (%v)", err)}
		}
		if err := runner.Check(); err != nil {
			return nil, err
		}
		cases := float64(len(runner.Set.Answers))
		all = append(all, PerCase{Instructions: c.Instructions / cases, Mispredicts: c.Mispredicts / cases})
	}
	return all, nil
}

// during counts e in every thread of this process, since the collector's work is part of a solver's cost.
func (e event) during(work func()) (float64, error) {
	threads, err := os.ReadDir("/proc/self/task")
	if err != nil {
		return 0, err
	}
	var counters []*os.File
	for _, thread := range threads {
		id, _ := strconv.Atoi(thread.Name())
		attributes := unix.PerfEventAttr{Type: e.kind, Config: e.config, Bits: unix.PerfBitExcludeKernel | unix.PerfBitExcludeHv | unix.PerfBitInherit}
		attributes.Size = uint32(unsafe.Sizeof(attributes))
		fd, err := unix.PerfEventOpen(&attributes, id, -1, -1, unix.PERF_FLAG_FD_CLOEXEC)
		if errors.Is(err, unix.ESRCH) {
			continue // the thread has ended
		}
		if err != nil {
			return 0, fmt.Errorf("perf_event_open: %w", err)
		}
		counters = append(counters, os.NewFile(uintptr(fd), "counter"))
		defer counters[len(counters)-1].Close()
	}
	before, errBefore := sum(counters)
	work()
	after, errAfter := sum(counters)
	return float64(after - before), errors.Join(errBefore, errAfter)
}

func sum(counters []*os.File) (total uint64, err error) {
	for _, counter := range counters {
		var count uint64
		if err := binary.Read(counter, binary.NativeEndian, &count); err != nil {
			return 0, err
		}
		total += count
	}
	return total, nil
}
