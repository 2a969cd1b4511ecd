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
		attributes.Read_format = unix.PERF_FORMAT_TOTAL_TIME_ENABLED | unix.PERF_FORMAT_TOTAL_TIME_RUNNING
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
	if err := errors.Join(errBefore, errAfter); err != nil {
		return 0, err
	}
	return after.since(before)
}

// A reading is a count, and the nanoseconds for which it was asked for and for which it had a counter.
type reading struct{ Count, Enabled, Running uint64 }

func sum(counters []*os.File) (total reading, err error) {
	for _, counter := range counters {
		var r reading
		if err := binary.Read(counter, binary.NativeEndian, &r); err != nil {
			return total, err
		}
		total = reading{total.Count + r.Count, total.Enabled + r.Enabled, total.Running + r.Running}
	}
	return total, nil
}

// since scales a count up to the whole time, as the kernel shares its few counters among all who ask.
func (r reading) since(before reading) (float64, error) {
	const leastShare = 0.5
	enabled, running := float64(r.Enabled-before.Enabled), float64(r.Running-before.Running)
	if running == 0 || running < leastShare*enabled {
		return 0, errors.New("they were busy with other work for most of the time")
	}
	return float64(r.Count-before.Count) * enabled / running, nil
}
