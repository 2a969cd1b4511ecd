package proc

// lockFolder takes no lock on Windows: a folder belongs to the process that created it.
func lockFolder(_ string, justCreated bool) (unlock func() error, err error) {
	if !justCreated {
		return nil, errInUse
	}
	return func() error { return nil }, nil
}
