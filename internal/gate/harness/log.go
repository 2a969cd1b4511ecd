package harness

import (
	"os"
	"os/exec"
	"strings"

	"github.com/boardbench/boardbench/internal/gate/probe"
)

// A probeLog is the file that a watched run writes to. It may be nil.
type probeLog struct{ *os.File }

func (j Job) askProbe(cmd *exec.Cmd) (log probeLog, err error) {
	if j.Probe.Mode == "" || !j.Package.Toolchain.HasProbe() {
		return log, nil
	}
	cmd.Env = append(cmd.Env, j.Probe.Variable())
	cmd.ExtraFiles = []*os.File{probe.LogFile: j.Into, probe.PeerFile: j.Peer}
	if j.Probe.Mode == probe.LogFiles {
		log.File, err = os.CreateTemp(j.Package.Side.Private("."), "log")
		cmd.ExtraFiles[probe.LogFile] = log.File
	}
	return log, err
}

// readInto removes the log, and returns the benchmark that started last.
func (l probeLog) readInto(report *Report) (started string) {
	if l.File == nil {
		return ""
	}
	defer os.Remove(l.Name())
	defer l.Close()
	text, _ := os.ReadFile(l.Name())
	for entry := range strings.SplitSeq(string(text), "\x00") {
		switch kind, subject, _ := strings.Cut(entry, " "); kind {
		case probe.Started:
			started, report.Watched = subject, true
		case probe.Opened, probe.Statted:
			report.Files = append(report.Files, Access{subject, kind == probe.Opened})
		}
	}
	return started
}
