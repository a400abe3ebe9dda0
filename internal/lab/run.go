package lab

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"whyoom/internal/area"
	"whyoom/internal/jdk"
)

// An Outcome is whether a scenario did what it is meant to.
type Outcome string

// The outcomes.
const (
	Reproduced    Outcome = "reproduced"
	NotReproduced Outcome = "not-reproduced"
	Unsupported   Outcome = "unsupported"
)

// A Result is what a scenario did.
type Result struct {
	Scenario string  `json:"scenario"`
	JDK      jdk.JDK `json:"jdk"`
	Outcome  Outcome `json:"outcome"`
	// Reason says why the outcome is not Reproduced.
	Reason string `json:"reason,omitempty"`
	// Error is the line that the JVM printed, or "" if it printed none.
	Error   string  `json:"error"`
	Seconds float64 `json:"seconds"`
	Runs    []Run   `json:"runs"`
	// Reached is how far the first run got.
	Reached *Step `json:"reached"`
}

// A Run is what one Launch did.
type Run struct {
	Launch
	Status int    `json:"status"`
	Ending string `json:"ending"`
	Output
}

const logFile = "jvm.log"

// Run compiles and runs the recipe, and leaves the evidence in a folder.
func (r Recipe) Run(guard *jdk.Guard, kit jdk.JDK, folder string) (Result, error) {
	result := Result{Scenario: r.Name, JDK: kit, Outcome: Unsupported, Reason: r.Unsupported, Runs: []Run{}}
	if !kit.HotSpot {
		result.Reason = "the scenarios use HotSpot's flags, and this is OpenJ9"
	}
	if result.Reason != "" {
		return result, nil
	}
	classes, err := r.compile(guard, kit)
	if err != nil {
		return result, err
	}
	result.Outcome = Reproduced
	for _, launch := range r.Runs {
		ended, log, err := r.launch(guard, kit, launch, classes, folder)
		if errors.Is(err, jdk.ErrNoCgroup) {
			result.Outcome, result.Reason = Unsupported, err.Error()
			return result, nil
		} else if err != nil {
			return result, err
		}
		output, err := readOutput(log)
		if err != nil {
			return result, err
		}
		result.Runs, result.Seconds = append(result.Runs, Run{launch, ended.Status, ended.String(), output}), result.Seconds+ended.Time.Seconds()
		if result.Error == "" {
			result.Error = output.errorLine
		}
		if reason := r.shortfall(output, ended); reason != "" {
			result.Outcome, result.Reason = NotReproduced, reason
		}
	}
	result.Reached = result.Runs[0].reached
	return result, nil
}

// shortfall says how a run differs from what the scenario is meant to show, or is empty.
func (r Recipe) shortfall(output Output, ended jdk.Result) string {
	switch {
	case r.expect != nil && r.expect(output.evidence, ended):
		return ""
	case ended.Stopped != "":
		return "whyoom stopped the JVM, because " + ended.Stopped
	case isKilled(output.evidence, ended):
		return "the JVM reached the lab's limit on memory, and the kernel killed it"
	case says("Could not reserve", "Could not allocate", "Failed to reserve", "Native memory allocation", "native thread", "system resources")(output.evidence, ended):
		return "these flags need more than the lab's limits allow"
	case output.errorLine != "":
		return "the JVM failed in another way"
	case ended.Status != 0:
		return fmt.Sprintf("the JVM ended with status %d and no memory error: %s", ended.Status, output.otherLine)
	case r.expect != nil:
		return "the program ran to its end without the error"
	}
	return ""
}

func (r Recipe) launch(guard *jdk.Guard, kit jdk.JDK, launch Launch, classes, folder string) (ended jdk.Result, logPath string, err error) {
	logPath = filepath.Join(folder, launch.file(logFile))
	log, err := os.Create(logPath)
	if err != nil {
		return ended, "", err
	}
	defer log.Close()
	// Without its counters' file, a JVM that is killed leaves nothing in the temporary folder.
	args := slices.Concat([]string{kit.Java, "-XX:-UsePerfData"},
		area.FailureFlags(launch.file(jdk.DumpFile), launch.file(jdk.CrashFile)), r.gcLogFlags(launch),
		launch.Flags, []string{"-cp", classPath(classes, r.libraries), r.class})
	ended, err = guard.Run(jdk.Process{
		Args: args, Dir: folder, Env: jdk.BareEnvironment(), Stdout: log, Stderr: log,
		Limits: r.Limits, Evidence: folder, NeedsCgroup: r.memory > 0, Confined: true,
	})
	if err != nil {
		return ended, "", errors.Join(err, os.Remove(logPath))
	}
	return ended, logPath, ended.Save(filepath.Join(folder, launch.file(jdk.EndingFile)))
}

// gcLogFlags leaves the log to the output where that is what the scenario measures.
func (r Recipe) gcLogFlags(launch Launch) []string {
	if slices.Contains(launch.Flags, "-XX:+PrintTLAB") {
		return nil
	}
	return area.GCLogFlags(r.JDK, launch.file(jdk.GCLogFile), false)
}

// compile returns the folder with the classes. Scenarios that share a program and a JDK share it.
func (r Recipe) compile(guard *jdk.Guard, kit jdk.JDK) (string, error) {
	folder := filepath.Join(guard.Scratch, "classes-"+kit.Version, r.class)
	if _, err := os.Stat(filepath.Join(folder, r.class+".class")); err == nil {
		return folder, nil
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	for _, source := range r.Sources {
		if err := os.WriteFile(filepath.Join(folder, source.Name), []byte(source.Text), 0o600); err != nil {
			return "", err
		}
	}
	if r.native {
		if err := build(guard, folder, nil, append([]string{cCompiler()}, r.cArguments()...)); err != nil {
			return "", err
		}
	}
	// The usual string concatenation loads classes on first use, which a full method area prevents.
	return folder, javac(guard, kit, folder, "-XDstringConcat=inline", "-proc:none", "-cp", classPath(".", r.libraries), r.class+".java")
}

func javac(guard *jdk.Guard, kit jdk.JDK, folder string, args ...string) error {
	return build(guard, folder, jdk.BareEnvironment(), append(kit.Compiler(), args...))
}

func build(guard *jdk.Guard, folder string, environment, args []string) error {
	var output bytes.Buffer
	ended, err := guard.Run(jdk.Process{
		Args: args, Dir: folder, Env: environment, Stdout: &output, Stderr: &output, Limits: Limits, Evidence: folder, Confined: true,
	})
	if err == nil && ended.Status != 0 {
		err = fmt.Errorf("%s failed with status %d:\n%s", filepath.Base(args[0]), ended.Status, bytes.TrimSpace(output.Bytes()))
	}
	return err
}
