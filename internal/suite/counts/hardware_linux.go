package counts

import (
	"cmp"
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

// An event identifies something that perf_event_open can count.
type event struct {
	kind   uint32
	config uint64
}

func countWithHardware(rows []suite.Row, progress ui.Progress) ([]PerCase, error) {
	instructions := event{unix.PERF_TYPE_HARDWARE, unix.PERF_COUNT_HW_INSTRUCTIONS}
	mispredicts := event{unix.PERF_TYPE_HARDWARE, unix.PERF_COUNT_HW_BRANCH_MISSES}
	return countEvents(rows, instructions, mispredicts, progress)
}

// countEvents runs a pass for each event. It takes them as parameters so that tests can substitute software events.
func countEvents(rows []suite.Row, instructions, mispredicts event, progress ui.Progress) ([]PerCase, error) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	var all []PerCase
	for i, row := range rows {
		progress.Show(float64(i)/float64(len(rows)), "counting "+row.String())
		runner, err := row.Verify()
		if err != nil {
			return nil, err
		}
		instructionCount, instructionErr := instructions.countDuring(runner.Pass)
		mispredictCount, mispredictErr := mispredicts.countDuring(runner.Pass)
		if err := cmp.Or(instructionErr, mispredictErr); err != nil || instructionCount == 0 {
			cause := cmp.Or(err, errors.New("they stay at 0"))
			return nil, UnavailableError{fmt.Sprintf("the kernel offers no hardware counters (%v)", cause)}
		}
		if err := runner.Check(); err != nil {
			return nil, err
		}
		cases := float64(len(runner.Set.Answers))
		all = append(all, PerCase{Instructions: instructionCount / cases, Mispredicts: mispredictCount / cases})
	}
	return all, nil
}

// countDuring counts e while work runs. It covers every thread of this process,
// because the collector's work is part of a solver's cost.
func (e event) countDuring(work func()) (float64, error) {
	threads, err := os.ReadDir("/proc/self/task")
	if err != nil {
		return 0, err
	}
	var counters []*os.File
	for _, thread := range threads {
		threadID, _ := strconv.Atoi(thread.Name())
		counter, err := e.openCounter(threadID)
		if errors.Is(err, unix.ESRCH) {
			continue // the thread has exited
		}
		if err != nil {
			return 0, err
		}
		defer counter.Close()
		counters = append(counters, counter)
	}
	before, errBefore := readTotal(counters)
	work()
	after, errAfter := readTotal(counters)
	if err := errors.Join(errBefore, errAfter); err != nil {
		return 0, err
	}
	return after.since(before)
}

// openCounter starts counting e in the user-mode code of a thread, and of any thread that it creates.
func (e event) openCounter(threadID int) (*os.File, error) {
	const anyCPU, noGroup = -1, -1
	attributes := unix.PerfEventAttr{
		Type:        e.kind,
		Size:        uint32(unsafe.Sizeof(unix.PerfEventAttr{})),
		Config:      e.config,
		Read_format: unix.PERF_FORMAT_TOTAL_TIME_ENABLED | unix.PERF_FORMAT_TOTAL_TIME_RUNNING,
		Bits:        unix.PerfBitExcludeKernel | unix.PerfBitExcludeHv | unix.PerfBitInherit,
	}
	fd, err := unix.PerfEventOpen(&attributes, threadID, anyCPU, noGroup, unix.PERF_FLAG_FD_CLOEXEC)
	if err != nil {
		return nil, fmt.Errorf("perf_event_open: %w", err)
	}
	return os.NewFile(uintptr(fd), "counter"), nil
}

// A reading is the value of a counter, in the layout that the kernel writes.
type reading struct {
	Count   uint64
	Enabled uint64 // nanoseconds for which the event was enabled
	Running uint64 // nanoseconds for which it was scheduled on a hardware counter
}

func readTotal(counters []*os.File) (total reading, err error) {
	for _, counter := range counters {
		var r reading
		if err := binary.Read(counter, binary.NativeEndian, &r); err != nil {
			return total, err
		}
		total.Count += r.Count
		total.Enabled += r.Enabled
		total.Running += r.Running
	}
	return total, nil
}

// since returns the count since an earlier reading. The kernel multiplexes events onto a few
// hardware counters, so the count is scaled up from the running time to the enabled time.
func (r reading) since(before reading) (float64, error) {
	const minRunningShare = 0.5
	enabled := float64(r.Enabled - before.Enabled)
	running := float64(r.Running - before.Running)
	if running == 0 || running < minRunningShare*enabled {
		return 0, errors.New("they were busy with other work for most of the time")
	}
	return float64(r.Count-before.Count) * enabled / running, nil
}
