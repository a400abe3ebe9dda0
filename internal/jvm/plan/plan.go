// Package plan sets a JVM's areas against a memory limit: how they add up,
// what fails first, which flags do harm, and which would fit. It touches no files.
package plan

import (
	"errors"
	"slices"

	"whyoom/internal/jvm/area"
	"whyoom/internal/jvm/sizing"
)

const (
	kib = 1 << 10
	mib = 1 << 20
	gib = 1 << 30
)

// A Request is a JVM to plan for.
type Request struct {
	// Name says which JVM it is, where there may be several.
	Name string `json:"name,omitempty"`
	sizing.Launch
	// Tried are more arguments, which override all those of the Launch.
	Tried []string `json:"tried,omitempty"`
	Load  Load     `json:"load"`
	// WholeLoad says that what the Load lacks is none, and not unknown.
	WholeLoad bool `json:"-"`
	// NoLimit says that Memory is only a guess at the machine's.
	NoLimit bool `json:"no_limit,omitempty"`
	// Pod is nil unless other containers share a limit with the JVM's.
	Pod *Pod `json:"pod,omitempty"`
	// Incident is nil unless the program is known to have failed.
	Incident *Incident `json:"-"`
	// Blamed is nil unless a verdict blames memory outside the heap.
	Blamed *Blame `json:"-"`
	// Guessed says why the Launch has a flag that the evidence does not state, or is "".
	Guessed string `json:"-"`
	// Unseen names the sources that may give the JVM more flags, such as "the Secret db".
	Unseen []string `json:"unseen,omitempty"`
	// Assumed and Warnings come from whoever made the request, and are passed on.
	Assumed  []string  `json:"assumed,omitempty"`
	Warnings []Warning `json:"warnings,omitempty"`
}

// A Plan is the answer to a Request. A limit that is nil is no limit.
type Plan struct {
	Name   string `json:"name,omitempty"`
	JDK    int    `json:"jdk"`
	Memory uint64 `json:"memory"`
	CPUs   int    `json:"cpus"`
	// Starts is false if the JVM refuses a flag. The rest then describes the JVM without that flag.
	Starts bool   `json:"starts"`
	Flags  []Flag `json:"flags"`

	Collector sizing.Collector    `json:"collector"`
	Limits    map[area.ID]*uint64 `json:"limits"`
	Areas     []Area              `json:"areas"`
	Layout    Layout              `json:"layout"`

	Load       Load    `json:"load"`
	Budget     Budget  `json:"budget"`
	FailsFirst Failure `json:"fails_first"`
	// Incident is nil unless the program has failed in a way that the Budget does not settle.
	Incident *Comparison `json:"incident,omitempty"`
	// Blamed is that of the Request.
	Blamed *Blame `json:"blamed,omitempty"`
	// IfItGrows has what happens when one area grows without end, and the others stay as in the Budget.
	IfItGrows   []Failure      `json:"if_it_grows"`
	Warnings    []Warning      `json:"warnings"`
	Recommended Recommendation `json:"recommended"`
	Assumed     []string       `json:"assumed"`
	Unseen      []string       `json:"unseen"`
}

// A Flag is one that the JVM was given.
type Flag struct {
	Text   string        `json:"text"`
	Source sizing.Source `json:"source"`
}

// Make returns the plan. A JVM that refuses to start is a result, not an error.
func Make(request Request) (Plan, error) {
	if err := request.Load.Check(); err != nil {
		return Plan{}, err
	}
	given, tried, err := request.options()
	if err != nil {
		return Plan{}, err
	}
	jvm, refusals, err := start(request.Launch, given)
	if err != nil {
		return Plan{}, err
	}
	load := request.Load
	if !request.WholeLoad {
		load = load.orUsual(jvm)
	}
	c := configuration{
		launch:    request.Launch,
		given:     given,
		tried:     tried,
		jvm:       jvm,
		known:     request.Load,
		load:      load,
		budget:    Estimate(jvm, load),
		classes:   area.Get(area.ForClasses(jvm.JDK)),
		blamed:    request.Blamed,
		wasKilled: request.Incident != nil && request.Incident.Area == area.Container,
	}
	warnings := slices.Concat(c.refused(refusals), request.Warnings, c.warnings())
	assumed := slices.Concat(sizing.Caveats(jvm.JDK), request.Assumed, request.Load.assumptions(load))
	if request.Guessed != "" {
		assumed = append(assumed, request.Guessed)
	}

	// No list is nil, so that JSON has [] and not null.
	p := Plan{
		Name:        request.Name,
		JDK:         jvm.JDK,
		Memory:      jvm.Memory,
		CPUs:        jvm.CPUs,
		Starts:      len(refusals) == 0,
		Flags:       []Flag{},
		Collector:   jvm.Collector,
		Limits:      map[area.ID]*uint64{},
		Areas:       c.areas(),
		Layout:      layoutOf(jvm),
		Load:        load,
		Budget:      c.budget,
		FailsFirst:  c.firstFailure(refusals),
		Blamed:      request.Blamed,
		IfItGrows:   c.growth(),
		Warnings:    append([]Warning{}, warnings...),
		Recommended: c.recommend(),
		Assumed:     append([]string{}, assumed...),
		Unseen:      append([]string{}, request.Unseen...),
	}
	if p.Starts {
		p.Incident = c.compare(request.Incident, jvm)
	}
	for _, option := range given {
		p.Flags = append(p.Flags, flagOf(option))
	}
	p.Flags = slices.Compact(p.Flags)
	for id, limit := range jvm.Limits() {
		p.Limits[id] = finite(limit)
	}
	if request.NoLimit {
		p.Limits[area.Container] = nil
		if !p.Alarming() {
			need := about(c.budget.Total)
			p.FailsFirst.Summary = "No limit on its memory is known: with a full heap, the JVM needs " + need
		}
	}
	p.heedCommand()
	p.sharePod(request.Pod)
	p.admitUnseen()
	p.heedIncident()
	p.Recommended.Caveat = c.caveat(request.Incident, p.Recommended)
	p.heedBlame()
	return p, nil
}

// A configuration is what the parts of a plan are made from.
type configuration struct {
	launch  sizing.Launch
	given   sizing.Options // including those that the JVM refuses or ignores
	tried   sizing.Options // those of Request.Tried, which end given
	jvm     sizing.JVM
	known   Load
	load    Load // known, with the gaps filled by assumptions
	budget  Budget
	classes area.Area // Metaspace or PermGen

	blamed    *Blame
	wasKilled bool
}

func (r Request) options() (all, tried sizing.Options, err error) {
	own, err := sizing.Parse(r.Launch)
	if err != nil {
		return nil, nil, err
	}
	tried, err = sizing.Parse(sizing.Launch{JDK: r.JDK, Args: r.Tried, Files: r.Files})
	// Two collectors stop the JVM, so one that is tried replaces the one that was given.
	if slices.ContainsFunc(sizing.CollectorFlags(), func(name string) bool { return tried.Bool(name, false) }) {
		own = own.Without(sizing.CollectorFlags()...)
	}
	return append(own, tried...), tried, err
}

// A refusal is the JVM's error, with the option that was dropped to get past it.
type refusal struct {
	*sizing.Refusal
	option sizing.Option
}

// start drops one refused flag after another until the JVM starts, so that one run finds them all.
func start(launch sizing.Launch, options sizing.Options) (sizing.JVM, []refusal, error) {
	const maxRefusals = 50
	var refusals []refusal
	for {
		jvm, err := sizing.SizeWith(launch, options)
		refused, isRefusal := errors.AsType[*sizing.Refusal](err)
		if !isRefusal || len(refusals) == maxRefusals {
			return jvm, refusals, err
		}
		blamed := slices.IndexFunc(refused.Flags, func(name string) bool { return options.Has(name) })
		if blamed < 0 {
			return jvm, refusals, err
		}
		option, _ := options.Get(refused.Flags[blamed])
		if refused.Option != nil {
			option = *refused.Option
		}
		refusals = append(refusals, refusal{Refusal: refused, option: option})
		options = without(options, func(other sizing.Option) bool { return other.Text == option.Text })
	}
}

// without returns a copy of the options that lacks those for which drop is true.
func without(options sizing.Options, drop func(sizing.Option) bool) sizing.Options {
	return slices.DeleteFunc(slices.Clone(options), drop)
}

func finite(limit uint64) *uint64 {
	if limit == sizing.Unlimited {
		return nil
	}
	return &limit
}

// excess is how much a is above b, or 0.
func excess(a, b uint64) uint64 { return a - min(a, b) }
