package report

import (
	"fmt"
	"slices"

	"whyoom/internal/survey"
	"whyoom/internal/words"
)

// Threads is the view of the stacks and their locals.
func Threads(result survey.Threads) Page {
	page := Page{Title: words.Plural(result.Total, "thread")}
	for _, thread := range result.Threads {
		heading := "a thread whose object is in the lost part of the dump"
		if thread.Sized != nil {
			heading = fmt.Sprintf("%s at %s retains %s", thread.ThreadName(), thread.Address, words.Bytes(thread.Retained))
		}
		if thread.Failed {
			heading += "; it ran out of memory"
		}
		page.Blocks = append(page.Blocks, Heading(heading), stack(thread))
	}
	return withRest(page, len(result.Threads), result.Total)
}

const (
	// The middle of a deeper stack is left out, except for frames that hold something.
	stackEnd = 40
	// Smaller locals are only in the JSON.
	noteworthyLocal = 1024
)

func stack(thread survey.Thread) (lines Listing) {
	noteworthy := func(local survey.Sized) bool { return local.Retained >= noteworthyLocal || local.Text != nil }
	addLocals := func(locals []survey.Sized) {
		for _, local := range locals {
			if noteworthy(local) {
				lines = append(lines, fmt.Sprintf("    %9s  %s at %s", words.Bytes(local.Retained), describe(local), local.Address))
			}
		}
	}
	skipped := 0
	for i, frame := range thread.Frames {
		if i >= stackEnd && i < len(thread.Frames)-stackEnd && !slices.ContainsFunc(frame.Locals, noteworthy) {
			skipped++
			continue
		}
		if skipped > 0 {
			lines, skipped = append(lines, "... "+words.Plural(skipped, "more frame")), 0
		}
		lines = append(lines, "at "+frame.Frame.String())
		addLocals(frame.Locals)
	}
	if len(thread.Frames) == 0 {
		lines = append(lines, "no Java frames")
	} else if slices.ContainsFunc(thread.Other, noteworthy) {
		lines = append(lines, "in no frame")
	}
	addLocals(thread.Other)
	return lines
}
