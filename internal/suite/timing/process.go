package timing

import (
	"bufio"
	"errors"
	"os"
	"os/exec"
)

// A Process is a running program that solves rows.
type Process struct {
	cmd      *exec.Cmd
	requests *os.File
	replies  *os.File
	reader   *bufio.Reader
}

// Start starts a process, which the caller must Close.
func Start(cmd *exec.Cmd) (*Process, error) {
	stdin, requests, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer stdin.Close()
	replies, stdout, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, requests.Close())
	}
	defer stdout.Close()
	cmd.Stdin = stdin
	cmd.Stdout = stdout
	if err := cmd.Start(); err != nil {
		return nil, errors.Join(err, requests.Close(), replies.Close())
	}
	const maxReplySize = 1 << 16
	reader := bufio.NewReaderSize(blocking(replies), maxReplySize)
	return &Process{cmd: cmd, requests: requests, replies: replies, reader: reader}, nil
}

// Close closes the process's input, and waits for it to exit.
func (p *Process) Close() error {
	return errors.Join(p.requests.Close(), p.cmd.Wait(), p.replies.Close())
}
