package proc

import "testing"

func TestGetenvMatchesNamesAsTheSystemDoes(t *testing.T) {
	original := namesIgnoreCase
	t.Cleanup(func() { namesIgnoreCase = original })
	env := ExecEnv{Env: []string{"PATH=first", "Path=second", "PATHEXT=third"}}
	for ignoreCase, want := range map[bool]string{false: "first", true: "second"} {
		namesIgnoreCase = ignoreCase
		if got := env.Getenv("PATH"); got != want {
			t.Errorf("ignoring case: %t: got %s, want %s", ignoreCase, got, want)
		}
	}
}
