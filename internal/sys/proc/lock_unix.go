//go:build unix

package proc

import (
	"errors"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// lockFolder returns errInUse unless dir is this user's own, and no living process has locked it.
func lockFolder(dir string, justCreated bool) (unlock func() error, err error) {
	folder, err := os.OpenFile(dir, os.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW, 0)
	if err != nil {
		return nil, errInUse
	}
	err = unix.Flock(int(folder.Fd()), unix.LOCK_EX|unix.LOCK_NB)
	// Where the file system has no locks, a folder belongs to whoever created it.
	locked := err == nil || justCreated && !errors.Is(err, unix.EWOULDBLOCK)
	// The last holder may have removed the folder before it let go.
	opened, openedErr := folder.Stat()
	named, namedErr := os.Lstat(dir)
	if locked && openedErr == nil && namedErr == nil && os.SameFile(opened, named) && (justCreated || isOwn(named)) {
		return folder.Close, nil
	}
	return nil, errors.Join(errInUse, folder.Close())
}

func isOwn(info os.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Getuid()
}
