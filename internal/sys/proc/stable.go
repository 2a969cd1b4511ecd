package proc

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// A StableScratch is an empty folder that has the same path in every run, unless a concurrent run is using that path.
type StableScratch struct {
	Scratch
	unlock func() error
}

var errInUse = errors.New("the folder is in use")

// NewStableScratch claims the first free folder for key in parent. The caller must Remove it.
func NewStableScratch(parent, key string) (StableScratch, error) {
	parent, err := resolve(parent)
	if err != nil {
		return StableScratch{}, err
	}
	digest := sha256.Sum256(fmt.Append(nil, os.Getuid(), key))
	for i := 0; ; i++ {
		name := fmt.Sprintf("boardbench-%x-%d", digest[:4], i)
		s, err := claim(filepath.Join(parent, name))
		if !errors.Is(err, errInUse) {
			return s, err
		}
	}
}

// claim creates dir, or takes it over from a run that was killed.
func claim(dir string) (StableScratch, error) {
	err := os.Mkdir(dir, 0o700)
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return StableScratch{}, err
	}
	justCreated := err == nil
	unlock, err := lockFolder(dir, justCreated)
	if err != nil {
		return StableScratch{}, err
	}
	s := StableScratch{Scratch(dir), unlock}
	leftovers, err := os.ReadDir(dir)
	for _, entry := range leftovers {
		leftover := Scratch(s.Path(entry.Name()))
		err = errors.Join(err, leftover.Remove())
	}
	if err != nil {
		return StableScratch{}, errors.Join(errInUse, unlock())
	}
	return s, nil
}

// Remove deletes s, and frees its path.
func (s StableScratch) Remove() error { return errors.Join(s.Scratch.Remove(), s.unlock()) }
