package git

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A Listing names what a working tree holds, its submodules' included, by
// slash-separated paths from its root.
type Listing struct {
	Files   []string // tracked or not; some may have been deleted
	Ignored []string // an ignored folder stands for all that is in it
	Absent  []string // submodules that are not checked out
	// NotFetched says that a partial clone lacks the files outside its sparse checkout.
	NotFetched bool

	sparse []sparsePart
}

// A sparsePart is what a repository's sparse checkout keeps off the disk.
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
		switch sub, ok := r.checkedOut(e.path); {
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
	folder := "\x00"
	for _, name := range ignored {
		if strings.HasPrefix(name, folder) {
			continue
		}
		if strings.HasSuffix(name, "/") {
			folder = name
		}
		l.Ignored = append(l.Ignored, path.Join(prefix, name))
	}
	return err
}

// tracked returns the entries of the index, and apart from them those that a sparse checkout keeps off the disk.
func (r Repo) tracked(ctx context.Context) (onDisk, sparse []entry, err error) {
	lines, err := r.list(ctx, "ls-files", "-z", "-t", "--stage")
	for _, line := range lines {
		about, name, _ := strings.Cut(line, "\t")
		fields := strings.Fields(about) // tag, mode, object, stage
		e := entry{fields[1], fields[2], name}
		if _, err := os.Lstat(filepath.Join(r.Root, name)); err != nil && fields[0] == "S" {
			sparse = append(sparse, e)
		} else {
			onDisk = append(onDisk, e)
		}
	}
	return onDisk, sparse, err
}

// onDisk returns the tracked and untracked entries, and sets the sparse ones aside.
func (l *Listing) onDisk(ctx context.Context, r Repo, prefix string) ([]entry, error) {
	entries, sparse, err := r.tracked(ctx)
	if err != nil {
		return nil, err
	}
	if len(sparse) > 0 && r.isPartial(ctx) {
		l.NotFetched = true
	} else if len(sparse) > 0 {
		l.sparse = append(l.sparse, sparsePart{r, prefix, sparse})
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
		names, err := part.repo.write(ctx, part.entries, "HEAD", filepath.Join(dir, part.prefix))
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			absent = append(absent, path.Join(part.prefix, name))
		}
	}
	return absent, nil
}
