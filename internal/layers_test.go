package internal_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers are the folders here, lowest first. A package imports only from its own folder and those before it.
var layers = []string{"base", "jvm", "heap", "evidence", "incident", "diagnose", "live", "learn", "ui"}

// forbidden lists what a package must not depend on, even through others, although the layers would allow it.
var forbidden = map[string][]string{
	"heap/graph":     {"base/cache"},
	"evidence/jfr":   {"heap/hprof"},
	"learn/jdwp":     {"heap/hprof"},
	"learn/step":     {"evidence"},
	"learn/forecast": {"learn/jdk", "learn/lab", "live"},
	"learn/sim":      {"learn/jdk", "learn/lab", "live"},
}

const prefix = "whyoom/internal/"

func TestPackagesImportOnlyFromLowerLayers(t *testing.T) {
	listed, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	layerOf := func(name string) int {
		folder, _, _ := strings.Cut(name, "/")
		return slices.Index(layers, folder)
	}
	for line := range strings.Lines(string(listed)) {
		var names []string
		for _, path := range strings.Fields(line) {
			if name, isOurs := strings.CutPrefix(path, prefix); isOurs {
				names = append(names, name)
			}
		}
		if len(names) == 0 {
			continue
		}
		importer := names[0]
		if layerOf(importer) < 0 {
			t.Errorf("%s is in no layer", importer)
		}
		for _, imported := range names[1:] {
			if layerOf(imported) > layerOf(importer) || slices.Contains(forbidden[importer], imported) {
				t.Errorf("%s must not depend on %s", importer, imported)
			}
		}
	}
}
