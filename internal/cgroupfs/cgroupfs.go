// Package cgroupfs finds a Linux process's control groups, of version 1 or 2, and reads their limits.
package cgroupfs

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A Group is a process's cgroup for one controller.
type Group struct {
	Folder string
	mount  string // the highest folder that can be seen
}

// Of returns the cgroup of the process whose folder is proc, such as /proc/self.
func Of(proc, controller string) (Group, error) {
	membership, err := os.ReadFile(proc + "/cgroup")
	if err != nil {
		return Group{}, err
	}
	// From inside a container, another's cgroup is outside all that is mounted, so only its own mounts show it.
	viewer, root := "/proc/self", ""
	if strings.Contains(string(membership), "/..") {
		viewer, root = proc, proc+"/root"
	}
	mounts, err := os.ReadFile(viewer + "/mountinfo")
	if err != nil {
		return Group{}, err
	}
	group, err := find(controller, string(membership), string(mounts))
	if err != nil && root == "" && proc != viewer {
		mounts, _ = os.ReadFile(proc + "/mountinfo")
		group, err = find(controller, string(membership), string(mounts))
		root = proc + "/root"
	}
	if err != nil {
		return Group{}, err
	}
	return Group{root + group.Folder, root + group.mount}, nil
}

// find follows cgroups(7) and proc_pid_mountinfo(5).
func find(controller, membership, mounts string) (Group, error) {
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
		if within, under := strings.CutPrefix(path+"/", strings.TrimSuffix(mount[3], "/")+"/"); under && !strings.HasPrefix(within, "../") {
			return Group{filepath.Join(mount[4], within), mount[4]}, nil
		}
	}
	return Group{}, fmt.Errorf("no %s controller is mounted", controller)
}

// Tightest returns the lowest limit on a group and on those above it, and the group that has it. The
// limit is in the first of the files that exists, since each version has its own name. It is 0 if there is none.
func (g Group) Tightest(files ...string) (limited Group, limit uint64) {
	const none = math.MaxInt64 / 2 // version 1 writes a huge number
	limited = g
	for at := g; at.Folder != ""; at.Folder = filepath.Dir(at.Folder) {
		if value, ok := at.Number(files...); ok && value < none && (limit == 0 || value < limit) {
			limited, limit = at, value
		}
		if len(at.Folder) <= len(g.mount) {
			break
		}
	}
	return limited, limit
}

// Read returns the content of the first of the files that exists.
func (g Group) Read(files ...string) string {
	for _, file := range files {
		if content, err := os.ReadFile(filepath.Join(g.Folder, file)); err == nil && g.Folder != "" {
			return string(content)
		}
	}
	return ""
}

// Number reads a file that has one number.
func (g Group) Number(files ...string) (uint64, bool) {
	value, err := strconv.ParseUint(strings.TrimSpace(g.Read(files...)), 10, 64)
	return value, err == nil
}

// Entries reads a file of names and numbers, such as memory.stat.
func (g Group) Entries(files ...string) map[string]uint64 {
	entries := map[string]uint64{}
	for line := range strings.Lines(g.Read(files...)) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		entries[name], _ = strconv.ParseUint(value, 10, 64)
	}
	return entries
}

// Report returns the files that exist as `grep . FILE...` prints them.
func (g Group) Report(files ...string) string {
	var report strings.Builder
	for _, file := range files {
		for line := range strings.Lines(g.Read(file)) {
			report.WriteString(file + ":" + line)
		}
	}
	return report.String()
}
