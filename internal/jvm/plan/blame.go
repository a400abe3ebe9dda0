package plan

import "whyoom/internal/jvm/area"

// A Blame is memory outside the heap that a verdict holds to be the cause.
type Blame struct {
	// What names it within a sentence, such as "files on a tmpfs".
	What  string `json:"what"`
	Reach Reach  `json:"reach"`
}

// A Reach is how far a plan can speak of what is blamed.
type Reach string

// The reaches.
const (
	// InBudget is a part of the load, as large as it was measured.
	InBudget Reach = "in-budget"
	// Unidentified is not in the budget, but may be in an area that a flag limits.
	Unidentified Reach = "unidentified"
	// BeyondFlags is not in the budget, and no flag limits it.
	BeyondFlags Reach = "beyond-flags"
)

// LacksBlamed reports whether the budget leaves out what is blamed, so that its headroom is not free.
func (p Plan) LacksBlamed() bool { return p.Blamed != nil && p.Blamed.Reach != InBudget }

// IsBeyondFlags reports whether no flag limits what is blamed.
func (p Plan) IsBeyondFlags() bool { return p.Blamed != nil && p.Blamed.Reach == BeyondFlags }

// Summary says what the blame means for a plan.
func (b Blame) Summary() string {
	start := "The verdict blames " + b.What
	switch b.Reach {
	case BeyondFlags:
		return start + ". No JVM flag limits that, and this plan does not count it"
	case Unidentified:
		return start + ", which this plan does not count"
	}
	return start + ". This plan counts the size that is given, and no growth"
}

func (b Blame) caveat() string {
	switch b.Reach {
	case BeyondFlags:
		return "No flags cure this, since none limits " + b.What + ". Follow the verdict's fix."
	case Unidentified:
		return "These flags help only if direct buffers or classes took the memory, which then gives a Java error. " +
			"Follow the verdict's fix too."
	}
	return "These flags only make room for " + b.What + " at the size that is given. " +
		"They do not cure a leak, so follow the verdict's fix first."
}

// heedBlame keeps a plan from promising room, or a cure, against the verdict.
func (p *Plan) heedBlame() {
	if p.Blamed == nil || !p.Starts {
		return
	}
	p.Recommended.Caveat = p.Blamed.caveat()
	if p.LacksBlamed() {
		p.IfItGrows = []Failure{} // each figure would count on the headroom
	}
	switch {
	case p.IsBeyondFlags():
		p.FailsFirst = kernelKill(area.Native, p.Blamed.Summary())
	case !p.Alarming() && p.Incident == nil:
		p.FailsFirst.Summary = p.Blamed.Summary()
	}
}
