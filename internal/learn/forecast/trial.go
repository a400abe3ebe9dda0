package forecast

import (
	"cmp"
	"context"

	"whyoom/internal/jvm/area"
	"whyoom/internal/jvm/plan"
	"whyoom/internal/jvm/sizing"
	"whyoom/internal/learn/sim"
	"whyoom/internal/learn/sim/gc"
)

// A trial is the runs of the simulation that one forecast takes.
type trial struct {
	*model
	ctx      context.Context
	settings Settings
}

// margin is the share by which a measured size may be off. An outcome that this would change is not given.
const margin = 0.08

// answer returns a doubt if it cannot tell. The result then only describes the JVM.
func (t trial) answer() (sim.Result, *doubt, error) {
	d := t.demand
	if d.kind == unknown {
		r, err := t.briefly(demand{}, t.settings)
		if !r.Started() {
			return r, nil, err
		}
		return r, d.doubt, err
	}
	r, err := t.runToEnd(d)
	if err != nil || !r.Started() {
		return r, nil, err
	}
	own, err := t.briefly(d, Settings{})
	if t.ctx.Err() != nil {
		return r, nil, t.ctx.Err()
	}
	if err != nil || !t.reproduces(own) {
		return r, cmp.Or(d.doubt, t.notReproduced(own)), nil
	}
	switch {
	case r.Outcome == sim.Fails && t.failed != "" && isNoRoomier(r.JVM, own.JVM):
		return r, nil, nil
	case d.doubt != nil:
		return t.atLeast()
	case d.grows() && r.Outcome == sim.CannotTell:
		return r, cutShort(r), nil
	case d.grows():
		return r, nil, nil
	case r.Outcome == sim.Fails:
		doubt, err := t.doubtFailure()
		return r, doubt, err
	}
	return t.checkRoom(r, own)
}

func (t trial) run(d demand, settings Settings) (sim.Result, error) {
	return sim.Run(t.ctx, t.workload(d, settings), settings.Options)
}

// runToEnd does without most of the garbage where the simulation would otherwise stop before the answer.
func (t trial) runToEnd(d demand) (sim.Result, error) {
	r, err := t.run(d, t.settings)
	if err != nil || r.Outcome != sim.CannotTell || !d.grows() && r.Seconds >= d.settled() {
		return r, err
	}
	const share = 0.001
	r, err = t.run(d.calmed(share), t.settings)
	r.Collections = gc.Stats{}
	r.Notes = append(r.Notes, "So long a time was simulated without most short-lived objects. "+
		"The real JVM collects more often, and stalls some time before it fails.")
	return r, err
}

// briefly runs a demand only until all that the evidence shows has happened, with at most some hours' garbage.
func (t trial) briefly(d demand, settings Settings) (sim.Result, error) {
	const hours = 6 * 60 * 60
	settings.Duration = min(cmp.Or(settings.Duration, d.settled()), d.settled())
	return t.run(d.calmed(min(1, hours/settings.Duration)), settings)
}

// reproduces reports whether the run with the incident's own settings ends as the incident did.
func (t trial) reproduces(own sim.Result) bool {
	d := t.demand
	worked := own.Seconds - own.Collections.Paused
	switch {
	case !own.Started():
		return false
	case t.failed == "":
		return own.Outcome != sim.Fails || worked >= d.log.End
	case !isSameArea(own.Area, t.failed):
		return false
	case d.doubt != nil || d.filled.to == 0:
		return true
	}
	const shortest, longest = 0.6, 1.6
	took := (worked - d.filled.from) / (d.filled.to - d.filled.from)
	return took >= shortest && took <= longest
}

// isSameArea takes the areas of class metadata as one, since a JVM may name either where they fill together.
func isSameArea(a, b area.ID) bool {
	return a == b || a == area.ClassSpace && b == area.Metaspace || a == area.Metaspace && b == area.ClassSpace
}

// isNoRoomier reports whether what did not fit in the incident's JVM cannot fit in another.
func isNoRoomier(other, own sizing.JVM) bool {
	isAlike := other.JDK == own.JDK && other.Collector == own.Collector && other.CompactHeaders == own.CompactHeaders
	hasSameRegions := other.RegionSize == own.RegionSize || other.Heap.Limit < own.Heap.Limit
	isNoLarger := other.Heap.Limit <= own.Heap.Limit && other.MaxMemory <= own.MaxMemory &&
		other.Old.Limit <= own.Old.Limit
	return isAlike && hasSameRegions && isNoLarger
}

// atLeast is for a demand whose end is unknown. Only a failure of the part that was seen is an answer.
func (t trial) atLeast() (sim.Result, *doubt, error) {
	r, err := t.briefly(t.demand.seen().scaled(1-margin), t.settings)
	if r.Outcome == sim.Fails {
		return r, nil, err
	}
	return r, t.demand.doubt, err
}

// doubtFailure is for a demand of a known size that does not fit.
func (t trial) doubtFailure() (*doubt, error) {
	least, err := t.briefly(t.demand.scaled(1-margin), t.settings)
	if least.Outcome != sim.Fails {
		return tooClose(), err
	}
	return nil, err
}

// checkRoom is for a demand of a known size that fits. It tries the worst that the evidence allows.
func (t trial) checkRoom(r, own sim.Result) (sim.Result, *doubt, error) {
	d := t.demand
	if r.Outcome == sim.CannotTell {
		if r.Seconds < d.settled() {
			return r, cutShort(r), nil
		}
		// Nothing changes any more, so the time that was simulated speaks for the rest.
		r.Outcome, r.Area = sim.NoFailure, area.None
		r.Reason = "The demand had long been level when the simulation reached its limit of steps."
	}
	if t.isTight && isNoRoomier(r.JVM, own.JVM) {
		return r, stillTight(), nil
	}
	for _, worse := range d.worseCases(r.Seconds) {
		worst, err := t.briefly(worse.demand, t.settings)
		if err != nil || worst.Outcome == sim.Fails {
			return r, worse.doubt, err
		}
	}
	doubt, err := t.doubtLoad(r, own)
	return r, doubt, err
}

// doubtLoad tries a usual service's classes and threads, where the evidence lacks them and the limit has come closer.
func (t trial) doubtLoad(r, own sim.Result) (*doubt, error) {
	limit := cmp.Or(uint64(t.settings.Memory), t.memory)
	known := t.settings.Load.Over(t.load)
	isCloser := r.JVM.Heap.Limit > own.JVM.Heap.Limit || limit != t.memory
	if limit == 0 || !isCloser || known.Classes > 0 && known.Threads > 0 {
		return nil, nil
	}
	settings := t.settings
	settings.Load = known.Or(plan.UsualLoad(limit))
	usual, err := t.briefly(t.demand, settings)
	if usual.Area != area.Container {
		return nil, err
	}
	return unknownLoad(settings.Load), err
}
