package forecast

import (
	"cmp"
	"math"
	"strings"

	"whyoom/internal/diagnose/rules"
	"whyoom/internal/evidence/gclog"
	"whyoom/internal/incident/facts"
	"whyoom/internal/jvm/origin"
)

// refusedArray returns the size of a request that the GC log states, if it took a good part of the heap, or else 0.
func (m *model) refusedArray() uint64 {
	if gc := m.process.GC; gc != nil && gc.Run.Refused >= m.heapLimit()/8 {
		return gc.Run.Refused
	}
	return 0
}

// withArray adds the one request that the heap refused.
func (m *model) withArray(d demand) demand {
	cause, _ := m.verdict.Cause.(rules.HugeAllocation)
	d.kind = array
	stated := cmp.Or(cause.Size, m.refusedArray())
	request := step{name: "large arrays", start: d.log.End, bytes: float64(stated), isArray: true}
	if more := float64(cause.InUse) - d.lasting(); more > 0 {
		d = d.with(step{name: "objects beside the array", start: d.log.End, bytes: more})
	}
	switch {
	case request.bytes == 0:
		d.show("One request did not fit in a heap that had %s in use.", size(d.lasting()))
		d.doubt = unknownArray()
		request.bytes = float64(m.heapLimit())
		request.isGuess = true
		return d.with(request)
	case m.mayBeGrowing(request.bytes, d.lasting()):
		d.doubt = growingArray()
	default:
		d.condition = "if that array is the largest request"
	}
	d.show("One array of %s did not fit in a heap that had %s in use.", size(request.bytes), size(d.lasting()))
	return d.with(request)
}

// mayBeGrowing reports whether the array may be a larger copy of one in the heap, as a growing list or builder makes.
func (m *model) mayBeGrowing(array, inUse float64) bool {
	top := m.process.Trace().Top()
	if strings.Contains(top, "Arrays.copyOf(") {
		return true
	}
	isOwnRequest := origin.IsApplication(top) && facts.ShapeOf(m.process.GC) == gclog.Flat
	const leastOldCopy = 0.45
	return inUse >= leastOldCopy*array && (top == "" || !isOwnRequest)
}

// tooLong is an array that no heap can have.
func tooLong() demand {
	d := demand{kind: array, untimed: true, condition: "if the program asks for that array again"}
	d.show("The error says that an array or a string would be longer than the JVM allows.")
	return d.with(step{name: "large arrays", bytes: math.Inf(1), isArray: true})
}
