package proc

// lockFolder takes a folder to belong to whoever created it.
func lockFolder(_ string, justCreated bool) (unlock func() error, err error) {
	if !justCreated {
		return nil, errInUse
	}
	return func() error { return nil }, nil
}
