package report

import (
	"fmt"
	"slices"
	"strings"

	"whyoom/internal/base/humanize"
	"whyoom/internal/heap/inspect"
)

// Threads is the view of the stacks and their locals.
func Threads(result inspect.Threads) Page {
	page := Page{Title: humanize.Plural(result.Total, "thread")}
	firstWith := map[string]string{} // the first thread that has each stack
	for _, thread := range result.Threads {
		heading := "a thread whose object is in the lost part of the dump"
		if thread.Sized != nil {
			heading = fmt.Sprintf("%s at %s retains %s",
				thread.ThreadName(), thread.Address, humanize.Bytes(thread.Retained))
		}
		if thread.State != "" {
			heading += "; " + string(thread.State)
		}
		if thread.Failed {
			heading += "; it ran out of memory"
		}
		lines := stack(thread)
		if text := strings.Join(lines, "\n"); firstWith[text] != "" {
			lines = Listing{"the same stack as " + firstWith[text]}
		} else if len(lines) > shortStack && thread.Sized != nil {
			firstWith[text] = thread.ThreadName()
		}
		page.add(Heading(heading), lines)
	}
	return withRest(page, len(result.Threads), result.Total)
}

const (
	// stackEnd is how many frames are shown at each end of a deep stack, and how many of the largest between them.
	// It also limits the locals of a frame.
	stackEnd = 40
	// A longer stack is shown only once, however many threads have it.
	shortStack = 3
	// Smaller locals are only in the JSON.
	noteworthyLocal = 1024
)

func noteworthy(locals []inspect.Sized) []inspect.Sized {
	return slices.DeleteFunc(slices.Clone(locals), func(local inspect.Sized) bool {
		return local.Retained < noteworthyLocal && local.Text == nil
	})
}

func stack(thread inspect.Thread) (lines Listing) {
	weights := make([]uint64, len(thread.Frames))
	for i, frame := range thread.Frames {
		for _, local := range noteworthy(frame.Locals) {
			weights[i] += max(local.Retained, 1)
		}
	}
	next := 0
	for _, i := range inspect.FramesToShow(weights, stackEnd) {
		if i > next {
			lines = append(lines, "... "+humanize.Plural(i-next, "more frame"))
		}
		next = i + 1
		lines = append(lines, "at "+thread.Frames[i].Frame.String())
		lines = append(lines, localLines(thread.Frames[i].Locals)...)
	}
	other := localLines(thread.Other)
	if len(thread.Frames) == 0 {
		lines = append(lines, "no Java frames")
	} else if len(other) > 0 {
		lines = append(lines, "in no frame")
	}
	return append(lines, other...)
}

// localLines also adds up the small locals if there are many, as a native method can have.
func localLines(locals []inspect.Sized) (lines []string) {
	var rest uint64
	for _, local := range locals {
		rest += local.Retained
	}
	for _, local := range inspect.Limited(noteworthy(locals), stackEnd) {
		size := humanize.Bytes(local.Retained)
		lines = append(lines, fmt.Sprintf("    %9s  %s at %s", size, describe(local), local.Address))
		rest -= local.Retained
	}
	if len(locals) > stackEnd {
		smaller := humanize.Plural(len(locals)-len(lines), "smaller object")
		lines = append(lines, fmt.Sprintf("    %9s  %s", humanize.Bytes(rest), smaller))
	}
	return lines
}
