package explorer

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"whyoom/internal/heap/diff"
	"whyoom/internal/ui/questions"
	"whyoom/internal/ui/report"
)

// A Dump is one that can be compared with another.
type Dump struct {
	Path    string
	Written time.Time
	// Explored marks the dump of the Heap, and Baseline the one that it is compared with at first.
	Explored, Baseline bool
	Snapshot           func() (*diff.Snapshot, error)
}

// A dumpList has the dumps' names, oldest first, and the numbers of the pair that is shown at first, from 1.
type dumpList struct {
	Names  []string `json:"names"`
	Before int      `json:"before"`
	After  int      `json:"after"`
}

func (e *Explorer) dumpList() dumpList {
	explored := slices.IndexFunc(e.Dumps, func(d Dump) bool { return d.Explored }) + 1
	baseline := slices.IndexFunc(e.Dumps, func(d Dump) bool { return d.Baseline }) + 1
	paths := each(e.Dumps, func(d Dump) string { return d.Path })
	return dumpList{Names: distinctNames(paths), Before: min(explored, baseline), After: max(explored, baseline)}
}

// distinctNames keeps as little of the paths' ends as tells them apart, since a report may be shared.
func distinctNames(paths []string) []string {
	for parts := 1; ; parts++ {
		isWhole := true
		names := each(paths, func(path string) string {
			all := strings.Split(filepath.ToSlash(path), "/")
			isWhole = isWhole && parts >= len(all)
			return strings.Join(all[max(0, len(all)-parts):], "/")
		})
		if isWhole || len(slices.Compact(slices.Sorted(slices.Values(names)))) == len(names) {
			return names
		}
	}
}

// reversedDiff asks for the first pair the other way round, which takes no further reading.
func (e *Explorer) reversedDiff() key {
	list := e.dumpList()
	return keyOf(questions.Diff.Name, "before", strconv.Itoa(list.After), "after", strconv.Itoa(list.Before))
}

// A diffView is a diff.Diff in which each holder comes with its description.
type diffView struct {
	diff.Diff
	Holders []grownHolder `json:"holders"`
	// Page has the title and the facts about the two dumps.
	Page report.Page `json:"page"`
}

type grownHolder struct {
	diff.Holder
	Name   string `json:"name"`
	Detail string `json:"detail"`
}

// diff compares the dumps that the arguments "before" and "after" number, or else the first pair.
func (e *Explorer) diff(r request) (diffView, error) {
	list := e.dumpList()
	first, errBefore := r.number("before")
	second, errAfter := r.number("after")
	if err := cmp.Or(errBefore, errAfter); err != nil {
		return diffView{}, err
	}
	first, second = cmp.Or(first, list.Before), cmp.Or(second, list.After)
	switch {
	case max(first, second) > len(e.Dumps):
		return diffView{}, fmt.Errorf("there is no dump number %d", max(first, second))
	case first == second:
		return diffView{}, errors.New("choose two different dumps")
	}
	before, err := e.Dumps[first-1].Snapshot()
	if err != nil {
		return diffView{}, err
	}
	after, err := e.Dumps[second-1].Snapshot()
	if err != nil {
		return diffView{}, err
	}
	d := questions.Diff.Answer(before, after, r.rows())
	d.Before.Path = list.Names[first-1]
	d.After.Path = list.Names[second-1]
	page := questions.Diff.Report(d).Page()
	page.Blocks = page.Blocks[:1]
	holders := each(d.Holders, func(h diff.Holder) grownHolder {
		if !e.Dumps[second-1].Explored {
			h.Address = 0 // it is in another dump
		}
		return grownHolder{Holder: h, Name: h.Name(), Detail: h.Detail()}
	})
	return diffView{Diff: d, Holders: holders, Page: page}, nil
}
