package compare

import (
	"fmt"
	"os"
	"path/filepath"
	"time"
)

const (
	// cacheLifetime is how long samples and profiles stay in the user's cache.
	cacheLifetime = 7 * 24 * time.Hour
	// cacheNameLayout is the name of one comparison's folder there.
	cacheNameLayout = "20060102-150405.000"
)

// NewOutInCache returns a new path for Options.Out in the user's cache, and removes the expired ones.
func NewOutInCache() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("give --out, as %w", err)
	}
	parent := filepath.Join(cache, "boardbench")
	entries, _ := os.ReadDir(parent) // it may not exist yet
	for _, entry := range entries {
		_, nameErr := time.Parse(cacheNameLayout, entry.Name())
		info, err := entry.Info()
		if nameErr == nil && err == nil && time.Since(info.ModTime()) > cacheLifetime {
			_ = os.RemoveAll(filepath.Join(parent, entry.Name())) // the next run tries again
		}
	}
	return filepath.Join(parent, time.Now().Format(cacheNameLayout)), nil
}
