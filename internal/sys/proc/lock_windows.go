package proc

import (
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// lockFolder locks dir by holding its marker open, and creates that if dir was just created.
// It returns errInUse if a running process has locked dir.
func lockFolder(dir string, justCreated bool) (unlock func() error, err error) {
	path := filepath.Join(dir, marker)
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return nil, err
	}
	disposition := uint32(windows.OPEN_EXISTING)
	if justCreated {
		disposition = windows.CREATE_NEW
	}
	// While the file is open, it can be deleted but not opened again.
	handle, err := windows.CreateFile(name, windows.GENERIC_WRITE, windows.FILE_SHARE_DELETE,
		nil, disposition, windows.FILE_ATTRIBUTE_NORMAL, 0)
	if errors.Is(err, windows.ERROR_SHARING_VIOLATION) {
		return nil, errInUse
	}
	if err != nil {
		return nil, &os.PathError{Op: "open", Path: path, Err: err}
	}
	return func() error { return windows.CloseHandle(handle) }, nil
}
