package main

import (
	"archive/zip"
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A workload is a run of one of the programs in workloads/, whose last argument is the file to write.
type workload struct {
	name string
	jdk  int
	args string
}

var workloads = []workload{
	{"cache", 17, "Shapes cache 20"},
	{"graph", 17, "Shapes graph 20"},
	{"chain", 17, "Shapes chain 20"},
	{"buffers", 17, "Shapes buffers 20"},
	{"javac", 21, "Compiler sources java.base"},
	{"small", 17, "Shapes cache 0.03"},
	{"cache-jdk8", 8, "Shapes cache 20"},
	{"chain-jdk8", 8, "Shapes chain 20"},
	{"cache-zgc", 25, "-XX:+UseZGC Shapes cache 20"},
	{"ladder", 17, "Awkward ladder 20"},
	{"tree", 21, "Awkward tree 20"},
	{"flat", 21, "Awkward flat 20"},
	{"threads", 21, "Awkward threads 20"},
	{"dense", 17, "Awkward dense 20"},
	{"tangle", 17, "Awkward tangle 20"},
	{"list", 17, "Huge list 100"},
	{"array", 17, "Huge array 500"},
	{"classes", 17, "Extremes classes 100000"},
	{"loaders", 17, "Extremes loaders 50000"},
	{"wide", 17, "Extremes wide 20000"},
	{"heirs", 17, "Extremes heirs 500"},
	{"lengths", 17, "Extremes lengths 1000000"},
	{"platform", 17, "Extremes platform 10000"},
	{"virtual-jdk21", 21, "Extremes virtual 100000"},
	{"virtual", 25, "Extremes virtual 100000"},
	{"deep", 17, "-XX:-DoEscapeAnalysis Extremes deep 200000"},
	{"locals", 17, "-XX:-DoEscapeAnalysis Extremes locals 2000000"},
	{"globals", 25, "Globals leak 2000000"},
	{"string", 17, "Extremes string 200000000"},
	{"weak", 17, "Extremes weak 2000000"},
	{"soft", 17, "Extremes soft 1000000"},
	{"nested", 17, "Extremes nested 500000"},
	{"queues", 17, "Extremes queues 20000"},
	{"hub", 17, "Extremes hub 2000000"},
	{"app.log", 17, "Logs app 1000"},
	{"gc.log", 17, "-Xmn2m -XX:+UseG1GC -Xlog:gc*:file=out:time,uptime,level,tags:filecount=0 Logs gc 50"},
}

func workloadNames() (names []string) {
	for _, w := range workloads {
		names = append(names, w.name)
	}
	return names
}

// dumpFor returns a workload's dump, which it makes if need be. Any other name is a file's.
func dumpFor(name, dir, jdks string) (string, error) {
	i := slices.IndexFunc(workloads, func(w workload) bool { return w.name == name })
	if i < 0 {
		return name, nil
	}
	dump := filepath.Join(dir, name)
	if filepath.Ext(name) == "" {
		dump += ".hprof"
	}
	if _, err := os.Stat(dump); err == nil {
		return dump, nil
	}
	work, err := os.MkdirTemp(dir, "work")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(work)
	if err := workloads[i].run(filepath.Join(jdks, strconv.Itoa(workloads[i].jdk)), work); err != nil {
		return "", err
	}
	return dump, os.Rename(filepath.Join(work, "out"), dump)
}

func (w workload) run(jdk, work string) error {
	args := strings.Fields(w.args)
	program := args[len(args)-3]
	source, err := filepath.Abs(filepath.Join("tools", "bench", "workloads", program+".java"))
	if err == nil && program == "Compiler" {
		err = unpackModule(jdk, "java.base", filepath.Join(work, "sources"))
	}
	if err == nil {
		err = runIn(work, filepath.Join(jdk, "bin", "javac"), "-d", ".", source)
	}
	if err == nil {
		err = runIn(work, filepath.Join(jdk, "bin", "java"), slices.Concat([]string{"-Xmx4g", "-Djdk.management.heapdump.allowAnyFileSuffix=true"}, args, []string{"out"})...)
	}
	return err
}

func runIn(dir, program string, args ...string) error {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Minute)
	defer cancel()
	program, err := filepath.Abs(program)
	if err != nil {
		return err
	}
	command := exec.CommandContext(ctx, program, args...)
	command.Dir, command.Env = dir, []string{}
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, output)
	}
	return nil
}

// unpackModule copies a module's sources out of the JDK.
func unpackModule(jdk, module, dir string) error {
	javac, err := filepath.EvalSymlinks(filepath.Join(jdk, "bin", "javac"))
	if err != nil {
		return err
	}
	archive, err := zip.OpenReader(filepath.Join(javac, "..", "..", "lib", "src.zip"))
	if err != nil {
		return err
	}
	defer archive.Close()
	sources, err := fs.Sub(archive, module)
	if err != nil {
		return err
	}
	return os.CopyFS(filepath.Join(dir, module), sources)
}
