package testenv

import (
	"fmt"
	"html"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Browse opens a page at some width in headless Chromium, and returns what script makes of it.
// The script is the body of an async function with two parameters: the page's window, and a
// function that waits for some milliseconds.
func Browse(t testing.TB, page string, width int, script string) string {
	t.Helper()
	Need(t, "chromium")
	// A frame can be narrower than the narrowest window that Chromium opens.
	dir := t.TempDir()
	Write(t, dir, "page.html", page)
	driver := Write(t, dir, "driver.html", fmt.Sprintf(`<iframe src="page.html" width="%d" height="900"></iframe><script>
const wait = ms => new Promise(done => setTimeout(done, ms));
onload = () => (async (page, wait) => {%s})(frames[0], wait).then(seen => { document.title = seen; }, error => { document.title = error; });
</script>`, width, script))
	args := []string{
		"--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--allow-file-access-from-files", "--window-size=1400,1000", "--user-data-dir=" + t.TempDir(), "--virtual-time-budget=20000", "--dump-dom", driver,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium does not start as root without it
	}
	dom, err := exec.CommandContext(t.Context(), "chromium", args...).Output()
	_, rest, found := strings.Cut(string(dom), "<title>")
	if err != nil || !found {
		t.Fatalf("the script gave no result: %v\n%.400s", err, dom)
	}
	title, _, _ := strings.Cut(rest, "</title>")
	return html.UnescapeString(title)
}
