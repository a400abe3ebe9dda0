// Package sim runs a workload on a model of a JVM's memory areas, and tells
// whether, when and how it fails. It is deterministic, and touches no files.
package sim

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"whyoom/internal/jvm/area"
	"whyoom/internal/jvm/plan"
	"whyoom/internal/jvm/sizing"
	"whyoom/internal/learn/sim/workload"
)

// Options override a workload's settings. A zero value leaves the setting as it is.
type Options struct {
	JDK int
	// Flags are the JVM's, and come after the workload's own.
	Flags []string
	// Files holds the text of the argument files that Flags name, as in @NAME.
	Files            map[string]string
	CPUs             int
	Memory           int64
	Duration         float64 // seconds
	ExpandableStacks bool
	// Load replaces the classes, threads and buffers that the program has from start to end.
	Load plan.Load
}

// The defaults for what neither the workload nor the options set.
const (
	defaultCPUs     = 2
	defaultDuration = 24 * 60 * 60
	// machineMemory is raised to twice the heap limit if that is more.
	machineMemory = 16 << 30
)

const maxHeap = 16 << 40

// Run simulates a workload file. The error is a *workload.Error if the file is wrong.
func Run(ctx context.Context, text []byte, options Options) (Result, error) {
	w, err := workload.Parse(text, options.JDK, sizing.DefaultJDK)
	if err != nil {
		return Result{}, err
	}
	options.Flags = sizing.Override(sizing.Fields(w.Flags), options.Flags)
	memory := cmp.Or(options.Memory, w.System.Memory, machineMemory)
	return simulate(ctx, w, options, sizing.Launch{Memory: uint64(memory)})
}

// simulate runs a workload with all its flags in options, on a JVM that sees the memory in launch.
func simulate(ctx context.Context, w workload.Workload, options Options, launch sizing.Launch) (Result, error) {
	w.System.CPUs = cmp.Or(options.CPUs, w.System.CPUs, defaultCPUs)
	w.System.Memory = cmp.Or(options.Memory, w.System.Memory)
	w.Duration = cmp.Or(options.Duration, w.Duration)
	w.ExpandableStacks = w.ExpandableStacks || options.ExpandableStacks
	w.Activities = withLoad(w.Activities, options.Load)
	if !(w.Duration >= 0 && w.Duration <= workload.Longest) {
		return Result{}, fmt.Errorf("the duration must be at most %d seconds", workload.Longest)
	}
	launch.JDK = w.JDK
	launch.CPUs = w.System.CPUs
	launch.Args = options.Flags
	launch.Files = options.Files
	given, _ := sizing.Parse(launch) // Size returns the same error below
	result := newResult(w, given.Shown())
	if unread := sizing.Misplaced(launch).Shown(); len(unread) > 0 {
		result.Notes = append(result.Notes, "The JVM does not read "+strings.Join(unread, " ")+
			": what follows a main class or a jar goes to the program.")
	}

	jvm, err := sizing.Size(launch)
	var refusal *sizing.Refusal
	if errors.As(err, &refusal) {
		if match, known := area.MatchLine(refusal.Message); known && !match.Retold {
			result.fail(&failure{area: match.Area, line: refusal.Message, reason: "The JVM refuses to start."})
			return result, nil
		}
	}
	if err != nil {
		return Result{}, err
	}
	if jvm.Heap.Limit > maxHeap {
		return Result{}, fmt.Errorf("a heap of more than %d TiB is not simulated", maxHeap>>40)
	}
	w.System.Memory = cmp.Or(w.System.Memory, int64(MachineMemory(jvm.Heap.Limit)))
	p := newProgram(ctx, w, jvm, baselineOf(w.JDK, options.Flags))
	err = p.run()
	if ctx.Err() != nil {
		return Result{}, ctx.Err()
	}
	p.report(&result, err)
	memoryMatters := result.Area == area.Container || w.ExpandableStacks || !jvm.Options.Has("MaxHeapSize", "MaxRAM")
	if result.System.Memory == 0 && memoryMatters {
		result.Notes = append(result.Notes,
			"No limit on memory was given, so the machine is taken to have "+size(w.System.Memory)+".")
	}
	return result, nil
}
