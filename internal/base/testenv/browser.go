package testenv

import (
	"os/exec"
	"testing"
)

// Chromium returns the path of Chromium or Chrome, from the PATH.
func Chromium(t testing.TB) string {
	t.Helper()
	return findBrowser(t, "chromium", "chromium-browser", "google-chrome")
}

// Firefox returns the path of Firefox, from the PATH.
func Firefox(t testing.TB) string {
	t.Helper()
	return findBrowser(t, "firefox-esr", "firefox")
}

func findBrowser(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	Lacking(t, "needs "+names[0]+" on the PATH")
	return ""
}
