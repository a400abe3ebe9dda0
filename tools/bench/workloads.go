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
	// needs is a program from elsewhere that it runs, if any.
	needs *program
}

var workloads = []workload{
	{name: "cache", jdk: 17, args: "Shapes cache 20"},
	{name: "graph", jdk: 17, args: "Shapes graph 20"},
	{name: "chain", jdk: 17, args: "Shapes chain 20"},
	{name: "buffers", jdk: 17, args: "Shapes buffers 20"},
	{name: "javac", jdk: 21, args: "Compiler sources java.base"},
	{name: "spark", jdk: 21, args: "Spark orders 1000", needs: &spark},
	{name: "poi", jdk: 21, args: "Spreadsheet 10 5000", needs: &poi},
	{name: "gradle", jdk: 21, args: "Gradle build 600", needs: &gradle},
	{name: "tomcat", jdk: 21, args: "Shops 8 40000", needs: &tomcat},
	{name: "small", jdk: 17, args: "Shapes cache 0.03"},
	{name: "cache-jdk8", jdk: 8, args: "Shapes cache 20"},
	{name: "chain-jdk8", jdk: 8, args: "Shapes chain 20"},
	{name: "cache-zgc", jdk: 25, args: "-XX:+UseZGC Shapes cache 20"},
	{name: "ladder", jdk: 17, args: "Awkward ladder 20"},
	{name: "tree", jdk: 21, args: "Awkward tree 20"},
	{name: "flat", jdk: 21, args: "Awkward flat 20"},
	{name: "threads", jdk: 21, args: "Awkward threads 20"},
	{name: "dense", jdk: 17, args: "Awkward dense 20"},
	{name: "tangle", jdk: 17, args: "Awkward tangle 20"},
	{name: "list", jdk: 17, args: "Huge list 100"},
	{name: "array", jdk: 17, args: "Huge array 500"},
	{name: "classes", jdk: 17, args: "Extremes classes 100000"},
	{name: "loaders", jdk: 17, args: "Extremes loaders 50000"},
	{name: "wide", jdk: 17, args: "Extremes wide 20000"},
	{name: "heirs", jdk: 17, args: "Extremes heirs 500"},
	{name: "lengths", jdk: 17, args: "Extremes lengths 1000000"},
	{name: "platform", jdk: 17, args: "Extremes platform 10000"},
	{name: "virtual-jdk21", jdk: 21, args: "Extremes virtual 100000"},
	{name: "virtual", jdk: 25, args: "Extremes virtual 100000"},
	{name: "deep", jdk: 17, args: "-XX:-DoEscapeAnalysis Extremes deep 200000"},
	{name: "locals", jdk: 17, args: "-XX:-DoEscapeAnalysis Extremes locals 2000000"},
	{name: "globals", jdk: 25, args: "Globals leak 2000000"},
	{name: "string", jdk: 17, args: "Extremes string 200000000"},
	{name: "weak", jdk: 17, args: "Extremes weak 2000000"},
	{name: "soft", jdk: 17, args: "Extremes soft 1000000"},
	{name: "nested", jdk: 17, args: "Extremes nested 500000"},
	{name: "queues", jdk: 17, args: "Extremes queues 20000"},
	{name: "hub", jdk: 17, args: "Extremes hub 2000000"},
	{name: "app.log", jdk: 17, args: "Logs app 1000"},
	{name: "spring.log", jdk: 17, args: "Logs spring 300"},
	{name: "json.log", jdk: 17, args: "Logs json 300"},
	{name: "gradle.log", jdk: 17, args: "Logs gradle 300"},
	{name: "export.csv", jdk: 17, args: "Logs csv 100"},
	{name: "threads.txt", jdk: 17, args: "Logs threads 75"},
	{
		name: "gc.log",
		jdk:  17,
		args: "-Xmn2m -XX:+UseG1GC -Xlog:gc*:file=out:time,uptime,level,tags:filecount=0 Logs gc 50",
	},
}

func workloadNames() (names []string) {
	for _, w := range workloads {
		names = append(names, w.name)
	}
	return names
}

// dumpFor returns the path of a workload's dump, and creates the dump if needed. Any other name is taken as a path.
func dumpFor(name, dir, jdks string, prefixes []string) (string, error) {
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
	jars, err := workloads[i].needs.jars(prefixes)
	if err != nil {
		return "", err
	}
	work, err := os.MkdirTemp(dir, "work")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(work)
	jdk := filepath.Join(jdks, strconv.Itoa(workloads[i].jdk))
	if err := workloads[i].run(jdk, work, jars); err != nil {
		return "", err
	}
	return dump, os.Rename(filepath.Join(work, "out"), dump)
}

func (w workload) run(jdk, work string, jars []string) error {
	args := strings.Fields(w.args)
	class := args[len(args)-3]
	source, err := filepath.Abs(filepath.Join("tools", "bench", "workloads", class+".java"))
	if err != nil {
		return err
	}
	if class == "Compiler" {
		if err := unpackModule(jdk, "java.base", filepath.Join(work, "sources")); err != nil {
			return err
		}
	}
	classPath := strings.Join(append(jars, "."), string(os.PathListSeparator))
	javac := filepath.Join(jdk, "bin", "javac")
	if err := runIn(work, javac, "-proc:none", "-cp", classPath, "-d", ".", source); err != nil {
		return err
	}
	flags := []string{"-Xmx4g", "-Djdk.management.heapdump.allowAnyFileSuffix=true", "-cp", classPath}
	if w.needs != nil {
		flags = append(flags, w.needs.flags...)
	}
	return runIn(work, filepath.Join(jdk, "bin", "java"), slices.Concat(flags, args, []string{"out"})...)
}

func runIn(dir, program string, args ...string) error {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Minute)
	defer cancel()
	program, err := filepath.Abs(program)
	if err != nil {
		return err
	}
	command := exec.CommandContext(ctx, program, args...)
	command.Dir = dir
	command.Env = []string{}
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
