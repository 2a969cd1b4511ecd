package git

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A Listing names the files of a working tree and its submodules, as
// slash-separated paths relative to its root.
type Listing struct {
	Files   []string // tracked or not; some may have been deleted
	Ignored []string // an ignored directory is listed without its contents
	Absent  []string // submodules that are not checked out
	// NotFetched is set if a partial clone lacks the files outside its sparse checkout.
	NotFetched bool

	sparse []sparsePart
}

// A sparsePart is the entries that one repository's sparse checkout excludes.
type sparsePart struct {
	repo    Repo
	prefix  string
	entries []entry
}

// List reads the working tree's listing.
func (r Repo) List(ctx context.Context) (*Listing, error) {
	l := new(Listing)
	return l, l.add(ctx, r, "")
}

func (l *Listing) add(ctx context.Context, r Repo, prefix string) error {
	entries, err := l.onDisk(ctx, r, prefix)
	if err != nil {
		return err
	}
	for _, e := range entries {
		switch sub, ok := r.nestedRepo(e.path); {
		case ok:
			if err := l.add(ctx, sub, path.Join(prefix, e.path)); err != nil {
				return err
			}
		case e.mode == submoduleMode:
			l.Absent = append(l.Absent, path.Join(prefix, e.path))
		default:
			l.Files = append(l.Files, path.Join(prefix, e.path))
		}
	}

	ignored, err := r.list(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	slices.Sort(ignored)
	lastDir := ""
	for _, name := range ignored {
		if lastDir != "" && strings.HasPrefix(name, lastDir) {
			continue
		}
		if strings.HasSuffix(name, "/") {
			lastDir = name
		}
		l.Ignored = append(l.Ignored, path.Join(prefix, name))
	}
	return err
}

// tracked returns the entries of the index, split into those that are checked
// out and those that a sparse checkout excludes.
func (r Repo) tracked(ctx context.Context) (onDisk, sparse []entry, err error) {
	lines, err := r.list(ctx, "ls-files", "-z", "-t", "--stage")
	for _, line := range lines {
		metadata, name, _ := strings.Cut(line, "\t")
		fields := strings.Fields(metadata) // tag, mode, object, stage
		e := entry{mode: fields[1], object: fields[2], path: name}
		skipWorktree := fields[0] == "S"
		if _, err := os.Lstat(filepath.Join(r.Root, name)); err != nil && skipWorktree {
			sparse = append(sparse, e)
		} else {
			onDisk = append(onDisk, e)
		}
	}
	return onDisk, sparse, err
}

// onDisk returns the tracked and untracked entries on disk, and records the sparse ones in l.
func (l *Listing) onDisk(ctx context.Context, r Repo, prefix string) ([]entry, error) {
	entries, sparse, err := r.tracked(ctx)
	if err != nil {
		return nil, err
	}
	if len(sparse) > 0 && r.isPartial(ctx) {
		l.NotFetched = true
	} else if len(sparse) > 0 {
		l.sparse = append(l.sparse, sparsePart{repo: r, prefix: prefix, entries: sparse})
	}
	untracked, err := r.list(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	for _, name := range untracked {
		entries = append(entries, entry{path: path.Clean(name)})
	}
	// A file in conflict is listed once for each stage.
	return slices.CompactFunc(entries, func(a, b entry) bool { return a.path == b.path }), err
}

// ExportSparse writes to dir the files that a sparse checkout keeps only in the
// index. It returns the submodules among them that were never fetched.
func (l *Listing) ExportSparse(ctx context.Context, dir string) (absent []string, err error) {
	for _, part := range l.sparse {
		names, err := part.repo.exportEntries(ctx, part.entries, "HEAD", filepath.Join(dir, part.prefix))
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			absent = append(absent, path.Join(part.prefix, name))
		}
	}
	return absent, nil
}
