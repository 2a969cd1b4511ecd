package benchfile

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/klauspost/cpuid/v2"
	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/sys/seq"
)

// Machine returns the configuration that describes this computer and this binary.
func Machine() []benchfmt.Config {
	settings := []benchfmt.Config{
		Setting("goos", runtime.GOOS),
		Setting("goarch", runtime.GOARCH),
		Setting("pkg", "github.com/boardbench/boardbench/bench"),
		Setting("cpu", cmp.Or(cpuid.CPU.BrandName, "unknown")),
		Setting("go", runtime.Version()),
	}
	if revision := commit(); revision != "" {
		settings = append(settings, Setting("commit", revision))
	}
	return slices.Concat(settings, BuildSettings(), CollectorSettings())
}

// codeSettings are the build settings that change generated code, as runtime/debug names them.
var codeSettings = []string{
	"GO386", "GOAMD64", "GOARM", "GOARM64", "GOMIPS", "GOMIPS64", "GOPPC64", "GORISCV64", "GOWASM", "GOEXPERIMENT",
	"-asan", "-asmflags", "-buildmode", "-compiler", "-cover", "-gcflags", "-msan", "-race", "-tags",
}

func keyOf(codeSetting string) string { return strings.ToLower(strings.TrimPrefix(codeSetting, "-")) }

// BuildKeys returns the keys of BuildSettings, except those of a profile-guided build.
func BuildKeys() []string { return seq.Map(codeSettings, keyOf) }

// BuildSettings returns the settings of this binary that change generated code.
func BuildSettings() []benchfmt.Config { return buildSettings(buildSetting) }

func buildSettings(valueOf func(name string) string) (settings []benchfmt.Config) {
	usual := map[string]string{"-buildmode": "exe", "-compiler": "gc"}
	for _, name := range codeSettings {
		if value := valueOf(name); value != "" && value != usual[name] {
			settings = append(settings, Setting(keyOf(name), value))
		}
	}
	if profile := valueOf("-pgo"); profile != "" {
		settings = append(settings, Setting("pgo", filepath.Base(profile)), Setting("variant", "pgo"))
	}
	return settings
}

// CollectorSettings returns GOGC and GOMEMLIMIT if they are set, as they affect the speed of code that allocates.
func CollectorSettings() (settings []benchfmt.Config) {
	for _, variable := range []string{"GOGC", "GOMEMLIMIT"} {
		if value := os.Getenv(variable); value != "" {
			settings = append(settings, Setting(strings.ToLower(variable), value))
		}
	}
	return settings
}

// commit returns the revision that this binary was built from, if it was stamped with one.
func commit() string {
	revision := fmt.Sprintf("%.12s", buildSetting("vcs.revision"))
	if buildSetting("vcs.modified") == "true" {
		return revision + "-modified"
	}
	return revision
}

func buildSetting(key string) string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == key {
				return setting.Value
			}
		}
	}
	return ""
}
