package verdict

import (
	"fmt"
	"strings"

	"whyoom/internal/base/humanize"
	"whyoom/internal/incident/facts"
	"whyoom/internal/jvm/catalog"
)

// OwnerName says in one line what holds memory outside the heap, and where it is:
// "1,160 open GZIPOutputStreams in static field com.example.Feed.clients".
func OwnerName(o facts.NativeOwner) string {
	noun := ownerNoun(o)
	switch o.Count {
	case 0:
		return humanize.Bytes(o.Bytes) + " of " + noun
	case 1:
		noun = strings.TrimSuffix(noun, "s")
	}
	name := humanize.Count(o.Count) + " " + noun
	if place, exists := o.Place(); exists {
		return name + " in " + place.Reference()
	}
	if o.IsDropped() {
		return name + ", which the program has dropped"
	}
	return name
}

// ownerNoun is a plural.
func ownerNoun(o facts.NativeOwner) string {
	switch {
	case o.Guessed:
		return o.Class + " " + o.What
	case o.Wrapper != "":
		return "open " + simpleName(o.Wrapper) + "s"
	}
	return o.What
}

func simpleName(class string) string { return class[strings.LastIndexAny(class, ".$")+1:] }

// OwnerEvidence names an owner that a dump shows, with its size and the path to it.
func OwnerEvidence(d *facts.Dump, o facts.NativeOwner) Evidence {
	owner := note("Owner", inFile(d.Path), OwnerName(o)).atEndOf(o.Owner.Path)
	owner.NamesFile = true
	// Every verdict on a dump has the details of its live direct buffers.
	if o.Sort != facts.DirectMemory || o.AwaitsCollection() {
		owner.Lines = append(owner.Lines, ownerDetails(o)...)
	}
	return owner
}

func ownerDetails(o facts.NativeOwner) (lines []string) {
	const mostMakers = 3
	if size := ownerSize(o); size != "" {
		lines = append(lines, size)
	}
	if o.Sort == facts.Handles && !o.Guessed && o.Classes > 1 {
		lines = append(lines, "most are "+o.Class)
	}
	if o.Guessed {
		lines = append(lines, "whyoom does not know this class, and goes by its fields")
	}
	if o.Garbage > o.Count/10 {
		lines = append(lines, humanize.Count(o.Garbage)+" are garbage, and keep their memory until a collection finds them")
	}
	if o.Lost > o.Count/10 {
		lines = append(lines, humanize.Count(o.Lost)+" are garbage, and no collection will free their memory")
	}
	if len(o.Makers) > 0 && len(o.Makers) <= mostMakers {
		lines = append(lines, "look for code that uses "+strings.Join(o.Makers, " or ")+", which this JVM has loaded")
	}
	if o.Sort != facts.FilesToDelete && !o.IsDropped() {
		lines = append(lines, o.Owner.Path.Short(stepsShown)...)
	}
	return lines
}

// ownerSize is "" where the size is unknown.
func ownerSize(o facts.NativeOwner) string {
	size := humanize.Bytes(o.Bytes)
	switch {
	case o.Bytes == 0:
		return ""
	case o.Sort == facts.MappedBuffers:
		return size + " of files, which the kernel can take back unless they are on a tmpfs"
	case o.Estimated:
		return fmt.Sprintf("about %s outside the heap, at %s each", size, humanize.Bytes(o.Bytes/uint64(o.Count)))
	}
	return size + " outside the heap"
}

// OwnerFix says how to free what an owner holds.
func OwnerFix(o facts.NativeOwner) string {
	place, isInOnePlace := o.Place()
	switch {
	case o.Sort == facts.DirectMemory:
		return directOwnerFix(o)
	case o.AwaitsCollection():
		return sentences(o.Fix, "Do not leave that to the collector, which seldom runs while the heap has room.")
	case isInOnePlace && o.Estimated:
		return sentences(o.Fix, "If all are in use, limit how many are in "+place.Reference()+".")
	}
	return o.Fix
}

func directOwnerFix(o facts.NativeOwner) string {
	fix := o.Fix
	if known := catalog.HolderAt(facts.PlaceOf(o.Owner.Path)); known != nil {
		fix = known.Fix
	}
	if !o.Unbound {
		return fix
	}
	return sentences(fix, "To make "+directFlag()+" apply to Netty, add --sun-misc-unsafe-memory-access=allow.")
}
