//go:build unix

package proc

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"
)

// lockFolder locks dir, and gives it a marker if it was just created.
// It returns errInUse if dir belongs to another user, or a running process has locked it.
func lockFolder(dir string, justCreated bool) (unlock func() error, err error) {
	folder, err := os.OpenFile(dir, os.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW, 0)
	if err != nil {
		return nil, errInUse
	}
	err = unix.Flock(int(folder.Fd()), unix.LOCK_EX|unix.LOCK_NB)
	lockedByOther := errors.Is(err, unix.EWOULDBLOCK)
	// On a file system without locks, a folder belongs to the process that created it.
	locked := err == nil || (justCreated && !lockedByOther)

	// The previous holder may have removed the folder before it released the lock.
	opened, openedErr := folder.Stat()
	current, currentErr := os.Lstat(dir)
	stillExists := openedErr == nil && currentErr == nil && os.SameFile(opened, current)

	if !locked || !stillExists || (!justCreated && !ownedByUser(current)) {
		return nil, errors.Join(errInUse, folder.Close())
	}
	if justCreated {
		err = os.WriteFile(filepath.Join(dir, marker), nil, 0o600)
	}
	if err != nil {
		return nil, errors.Join(err, folder.Close())
	}
	return folder.Close, nil
}

func ownedByUser(info os.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Getuid()
}
