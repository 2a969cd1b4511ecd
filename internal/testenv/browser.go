package testenv

import (
	"fmt"
	"html"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// driverPage loads page.html in a frame, runs a script on it, and stores the result or the error in the title.
// Unlike a Chromium window, a frame has no minimum width. The verbs are the width and the script.
const driverPage = `<iframe src="page.html" width="%d" height="900"></iframe><script>
const wait = ms => new Promise(done => setTimeout(done, ms));
const runScript = async (page, wait) => {%s};
const setTitle = value => { document.title = value; };
onload = () => runScript(frames[0], wait).then(setTitle, setTitle);
</script>`

// Browse opens an HTML page at the given width in headless Chromium, and returns the result of script.
// The script is the body of an async function with two parameters: page is the page's window,
// and wait(ms) sleeps for that many milliseconds.
func Browse(t testing.TB, page string, width int, script string) string {
	t.Helper()
	Slow(t, "chromium")
	dir := t.TempDir()
	Write(t, dir, "page.html", page)
	driver := Write(t, dir, "driver.html", fmt.Sprintf(driverPage, width, script))
	args := []string{
		"--headless",
		"--disable-gpu",
		"--no-first-run",
		"--disable-background-networking",
		"--disable-component-update",
		"--disable-sync",
		"--allow-file-access-from-files",
		"--window-size=1400,1000",
		"--user-data-dir=" + t.TempDir(),
		"--virtual-time-budget=20000",
		"--dump-dom",
		driver,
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
