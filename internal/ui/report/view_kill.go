package report

import (
	"cmp"
	"slices"
	"strconv"

	"whyoom/internal/base/humanize"
	"whyoom/internal/evidence/kernel"
)

// statSizes are the entries of memory.stat that say what a cgroup's memory is, in both versions' names.
var statSizes = []struct{ entry, meaning string }{
	{entry: "anon", meaning: "the processes' own memory"},
	{entry: "rss", meaning: "the processes' own memory"},
	{entry: "file", meaning: "page cache, with shmem"},
	{entry: "cache", meaning: "page cache, with shmem"},
	{entry: "shmem", meaning: "files on a tmpfs, and shared memory"},
	{entry: "kernel", meaning: "all of the kernel's"},
	{entry: "kernel_stack", meaning: "the kernel's stacks for threads"},
	{entry: "pagetables", meaning: "page tables"},
	{entry: "sock", meaning: "sockets' buffers"},
	{entry: "slab", meaning: "the kernel's caches"},
	{entry: "swap", meaning: "in swap"},
}

// KernelReport shows what the kernel saw when memory ran out. It has no blocks if the log has none of that.
func KernelReport(r *kernel.Report) Page {
	const mostTasks = 10
	page := Page{Title: "The kernel's report at line " + strconv.Itoa(r.Line)}
	stat := Table{Columns: []string{"memory.stat", "size", "meaning"}, Names: 1}
	for _, size := range statSizes {
		if bytes := r.Stat[size.entry]; bytes > 0 {
			stat.add(size.entry, humanize.Bytes(bytes), size.meaning)
		}
	}
	tasks := Table{Columns: []string{"process ID", "resident", "name"}, Names: 1}
	largest := slices.SortedStableFunc(slices.Values(r.Tasks), func(a, b kernel.Task) int {
		return cmp.Compare(b.Resident, a.Resident)
	})
	for _, task := range largest[:min(len(largest), mostTasks)] {
		tasks.add(strconv.Itoa(task.PID), humanize.Bytes(task.Resident), task.Name)
	}
	if len(stat.Rows) > 0 {
		page.add(stat)
	}
	if len(largest) > mostTasks {
		page.add(Heading("The largest of " + humanize.Plural(len(largest), "process")))
	}
	if len(largest) > 1 {
		page.add(tasks)
	}
	return page
}
