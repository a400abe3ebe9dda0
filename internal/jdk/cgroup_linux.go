package jdk

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"whyoom/internal/evidence/cgroup"
)

// cgroups are the children of whyoom's own cgroups that hold one process.
// Version 1 has a tree for each controller, and version 2 one for all.
type cgroups struct {
	folders []string
	memory  string // the one of them that limits memory, if any
}

// makeCgroups makes what it can. Its error is why memory is not limited.
func (g *Guard) makeCgroups(limits Limits) (groups cgroups, err error) {
	name := "whyoom-" + rand.Text()[:10]
	// limit returns the cgroup, once it has written the limit to the first of the files that it has.
	limit := func(controller string, value uint64, files ...string) (string, error) {
		parent, err := ownCgroup(controller)
		if err != nil {
			return "", err
		}
		folder := filepath.Join(parent, name)
		if !slices.Contains(groups.folders, folder) {
			g.order("cgroup", folder)
			if err := os.Mkdir(folder, 0o755); err != nil {
				return "", err
			}
			groups.folders = append(groups.folders, folder)
		}
		for _, file := range files {
			if err = setControl(folder, file, value); err == nil {
				return folder, nil
			}
		}
		return "", fmt.Errorf("%s does not hand its %s controller to its children", parent, controller)
	}

	if limits.Threads > 0 {
		_, _ = limit("pids", uint64(limits.Threads), "pids.max") // the watchdog stands in
	}
	if limits.Memory > 0 {
		if groups.memory, err = limit("memory", limits.Memory, "memory.max", "memory.limit_in_bytes"); err == nil {
			// Swap would let it go on past the limit. Each version has one of these, if it counts swap at all.
			_ = setControl(groups.memory, "memory.swap.max", 0)
			_ = setControl(groups.memory, "memory.memsw.limit_in_bytes", limits.Memory)
			_ = setControl(groups.memory, "memory.swappiness", 0)
		}
	}
	return groups, err
}

func setControl(folder, file string, value uint64) error {
	control, err := os.OpenFile(filepath.Join(folder, file), os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = fmt.Fprint(control, value)
	return errors.Join(err, control.Close())
}

func ownCgroup(controller string) (string, error) {
	membership, err := os.ReadFile("/proc/self/cgroup")
	if err != nil {
		return "", err
	}
	mounts, err := os.ReadFile("/proc/self/mountinfo")
	if err != nil {
		return "", err
	}
	return findCgroup(controller, string(membership), string(mounts))
}

// findCgroup returns the folder of a process's cgroup for a controller. See cgroups(7) and proc_pid_mountinfo(5).
func findCgroup(controller, membership, mounts string) (string, error) {
	lists := func(list string) bool { return slices.Contains(strings.Split(list, ","), controller) }
	var path, filesystem string
	for line := range strings.Lines(membership) {
		switch fields := strings.SplitN(strings.TrimSuffix(line, "\n"), ":", 3); {
		case len(fields) < 3:
		case lists(fields[1]):
			path, filesystem = fields[2], "cgroup"
		case fields[1] == "" && filesystem == "":
			path, filesystem = fields[2], "cgroup2"
		}
	}
	for line := range strings.Lines(mounts) {
		before, after, _ := strings.Cut(line, " - ")
		mount, source := strings.Fields(before), strings.Fields(after)
		if len(mount) < 5 || len(source) < 3 || source[0] != filesystem || filesystem == "cgroup" && !lists(source[2]) {
			continue
		}
		// In a container only a part of the tree is mounted.
		if within, err := filepath.Rel(mount[3], path); err == nil && filepath.IsLocal(within) {
			return filepath.Join(mount[4], within), nil
		}
	}
	return "", fmt.Errorf("no %s controller is mounted", controller)
}

// remove ends what is left in the cgroups, and removes them.
func (groups cgroups) remove() {
	for _, folder := range groups.folders {
		for tries := 0; errors.Is(os.Remove(folder), syscall.EBUSY) && tries < 200; tries++ {
			members, _ := os.ReadFile(filepath.Join(folder, "cgroup.procs"))
			for member := range strings.FieldsSeq(string(members)) {
				if pid, _ := strconv.Atoi(member); pid > 0 {
					_ = syscall.Kill(pid, syscall.SIGKILL)
				}
			}
			time.Sleep(10 * time.Millisecond)
		}
	}
}

func (groups cgroups) report() string {
	if groups.memory == "" {
		return ""
	}
	var report strings.Builder
	for _, file := range cgroup.Files {
		content, _ := os.ReadFile(filepath.Join(groups.memory, file)) // half of them are the other version's
		for line := range strings.Lines(string(content)) {
			report.WriteString(file + ":" + line)
		}
	}
	return report.String()
}
