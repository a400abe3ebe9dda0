package verdict

import (
	"fmt"
	"slices"
	"strings"

	"whyoom/internal/base/humanize"
	"whyoom/internal/diagnose"
	"whyoom/internal/diagnose/rules"
	"whyoom/internal/incident/facts"
	"whyoom/internal/jvm/area"
	"whyoom/internal/jvm/catalog"
	"whyoom/internal/jvm/origin"
)

func directFlag() string { return area.Get(area.Direct).LimitFlag() }

// requestNotes gives the figures in the error's message, if it has any.
func requestNotes(p *facts.Process) []string {
	r := rules.DirectRequestIn(p.Error)
	if r.Limit == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%s more was asked for, with %s of %s in use.",
		humanize.Bytes(r.Asked), humanize.Bytes(r.Used), humanize.Bytes(r.Limit))}
}

func hugeDirectBuffer(p *facts.Process, cause rules.HugeDirectBuffer) account {
	return account{
		cause:   "one huge buffer",
		culprit: at("a direct buffer allocated", cause.AtFrame),
		fix: "Check the size that this code asks for. Raise " + directFlag() +
			" only if it needs that much at once.",
	}.withCulprit(inFile(p.Error.Path), requestNotes(p)...)
}

func lowDirectLimit(p *facts.Process, cause rules.LowDirectLimit) account {
	return account{
		cause:   "its limit is very low",
		culprit: p.Flags.Spell(cause.Flag),
		fix: "Raise " + p.Flags.Spell(cause.Flag) + ", or remove it to get the heap's size. " +
			"If that fills too, buffers are not being released.",
		check: "With a higher limit, the use would level off.",
	}.withCulprit(p.FlagSource(cause.Flag))
}

func directUnexplained(p *facts.Process, cause rules.DirectUnexplained) account {
	a := account{
		cause:   "these files do not show what holds the buffers",
		culprit: at("direct buffers allocated", cause.AtFrame),
		fix:     "Release or reuse direct buffers. If they are all needed, raise " + directFlag() + ".",
	}
	if cause.Frame == "" || origin.IsPlatform(cause.Frame) {
		a.culprit = "direct buffers, whose maker the trace does not show"
	}
	if !slices.ContainsFunc(p.Trace(), origin.IsApplication) {
		a.fix = "Raise " + directFlag() + ". If the higher limit fills too, buffers are not being released."
	}
	if strings.Contains(cause.Frame, "netty.") || strings.Contains(p.Error.Error, "netty.") {
		a.fix = "Call release() on each ByteBuf or DataBuffer, also after an error or a cancelled request. " +
			"-Dio.netty.leakDetection.level=paranoid logs where one was lost. If they are all needed, raise " + directFlag() + "."
		const fewChunks = 512 << 20
		if !slices.ContainsFunc(p.Trace(), origin.IsApplication) && rules.DirectRequestIn(p.Error).Limit <= fewChunks {
			a.fix = "Raise " + directFlag() + ", since Netty's pool takes chunks of 4 or 16 MiB for each core. " +
				"If that fills too, a ByteBuf is not released, and -Dio.netty.leakDetection.level=paranoid logs where."
		}
	}
	if _, isDisabled := p.Flags["-XX:+DisableExplicitGC"]; isDisabled {
		a.fix = sentences("Remove -XX:+DisableExplicitGC, "+
			"which stops the JVM from freeing unused direct buffers.", a.fix)
	}
	return a.withCulprit(inFile(p.Error.Path), requestNotes(p)...)
}

func keptBuffers(p *facts.Process, id area.ID, cause rules.KeptBuffers) account {
	a := account{
		cause:   "buffers are kept",
		culprit: cause.Owner.Path.Brief(stepsShown),
		short: placeOfHolder(cause.Owner.Path) + "about " + percent(cause.Owner.Share) + " of the " +
			humanize.Bytes(p.Dump.Direct.Capacity) + " in direct buffers",
		fix: "Release these buffers when they are no longer needed, or limit their number. " +
			"Raise the limit only if all are needed at once.",
		check: checkGrowth,
	}
	flag := area.Get(id).LimitFlag()
	pool := p.Dump.Direct.Pool
	if id == area.Heap {
		pool = p.Dump.HeapPool
	}
	switch {
	case cause.Reason == rules.PoolUnused && pool.Adaptive:
		a.cause = "the limit is too low for Netty's pool"
		a.culprit = "the chunks that Netty's adaptive allocator keeps for each thread and size of buffer"
		a.fix = "Use fewer event loop threads, or lower -Dio.netty.allocator.chunkReuseQueueCapacity. Or raise " + flag + "."
	case cause.Reason == rules.PoolUnused:
		a.cause = "the limit is too low for Netty's pool"
		a.culprit = "Netty's arenas, each of which takes a whole chunk that it hardly uses"
		a.fix = "Lower -Dio.netty.allocator.maxOrder, which sets the chunks' size, or the number of arenas. " +
			"Or raise " + flag + "."
	case cause.Reason == rules.BuffersDropped:
		a.cause = "a leak"
		unreleased := catalog.NativeNamed("netty/unreleased-buffers")
		a.culprit, a.fix = unreleased.What, sentences(unreleased.Fix, onlyDelays(id))
		if frame := leakDetectorsFrame(p); frame != "" {
			a.culprit += ", made in " + frame + " as Netty's leak detector says"
			a.fix = sentences("Call release() on these buffers on every path, also after an exception.", onlyDelays(id))
		}
	case cause.Reason == rules.FewBuffers:
		a.cause = "there is little room beside " + humanize.Plural(p.Dump.Direct.Buffers, "large buffer")
		a.fix = "If the program needs more direct memory than that, raise " + flag + ", or allocate less here."
	case cause.Known != nil:
		a.cause, a.fix = cause.Known.Headline, cause.Known.Fix
	case cause.Reason == rules.BuffersQueued:
		a.cause, a.fix = "a backlog", boundTheQueue
	case pool.IsPinned():
		pinning := catalog.NativeNamed("netty/pinning-buffers")
		a.cause, a.fix = pinning.What, pinning.Fix
	}
	if id == area.Heap {
		a.evidence = []Evidence{note("Pool", inFile(p.Dump.Path), describePool(pool))}
	} else if p.Exhausted != area.Direct {
		a.state = "Direct memory is at its limit of " + humanize.Bytes(p.Dump.Direct.Limit)
	}
	return a.withCulprit(inFile(p.Dump.Path))
}

func describePool(pool facts.NettyPool) string {
	return fmt.Sprintf("Netty's pool has %s in %s, and has lent %s, of which live buffers have %s.",
		humanize.Bytes(pool.Capacity), humanize.Plural(pool.Chunks, "chunk"),
		humanize.Bytes(pool.Lent), humanize.Bytes(min(pool.Held-pool.Pinned, pool.Lent)))
}

func unboundNote() string {
	return "On this JDK, Netty allocates in a way that " + directFlag() + " does not limit, and the JVM does not count."
}

func directEvidence(d *facts.Dump, f diagnose.Finding) []Evidence {
	direct := d.Direct
	if direct.Total() == 0 {
		return nil
	}
	lines := []string{humanize.Plural(direct.Buffers, "direct buffer") + " with " + humanize.Bytes(direct.Capacity) +
		" outside the heap"}
	if direct.Lost > direct.Total()/10 {
		lines = append(lines, "Netty counts "+humanize.Bytes(direct.Lost)+" more, which no live buffer has.")
	}
	if direct.IsMostlyUnbound() {
		lines = append(lines, unboundNote())
	}
	if f.Area == area.Heap && direct.Total() < d.Live/2 {
		return []Evidence{note("Direct", inFile(d.Path), lines...).atEndOf(direct.Owner.Path)}
	}
	if direct.Pool.Chunks > 0 {
		lines = append(lines, describePool(direct.Pool))
	}
	if blamed, isRetained := f.Cause.(rules.Retained); isRetained && direct.Owner.Path.Has(blamed.Path.Last().Object) {
		lines = append(lines, "About "+percent(direct.Owner.Share)+" of that is in the holder.")
	} else if direct.Owner.Path != nil {
		lines = append(lines, "About "+percent(direct.Owner.Share)+" of that is held like this:")
		lines = append(lines, direct.Owner.Path.Short(stepsShown)...)
	}
	return []Evidence{note("Direct", inFile(d.Path), lines...).atEndOf(direct.Owner.Path)}
}

// leakDetectorsFrame returns where Netty's log says that an unreleased buffer was made, or "".
func leakDetectorsFrame(p *facts.Process) string {
	for _, warning := range p.Warnings {
		if warning.Value.ID == "netty/unreleased-buffer" && len(warning.Value.Frames) > 0 {
			return facts.Trace(warning.Value.Frames).OwnFrame()
		}
	}
	return ""
}
