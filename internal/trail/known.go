package trail

import "whyoom/internal/heap"

// StepBy is StepTo for a caller that knows the reference or the subject
// already. Either can take long to find in a collection of millions.
func StepBy(r heap.Reference, to Subject) Step {
	step := Step{Via: r.Via, Field: r.Field.Name, Frame: r.Frame, Caller: r.Caller, Lasting: r.Lasting, Weak: r.Weak, Subject: to}
	if r.Field.Owner != nil {
		step.Owner = r.Field.Owner.Name
	}
	if r.Via == heap.ViaElement {
		step.Index = &r.Index
	}
	return step
}
