package forecast

import (
	"whyoom/internal/diagnose"
	"whyoom/internal/jvm/sizing"
)

// Launch returns the incident's JVM as a forecast takes it. Its CPUs are 0, and so is its memory if it had no limit.
func Launch(subject diagnose.Outcome) sizing.Launch {
	m := newModel(subject)
	return sizing.Launch{JDK: m.jdk, Memory: m.memory, Args: m.keptFlags(Settings{})}
}

// UnknownDemand is the Demand of a forecast's Basis if the evidence gives no model of the program.
const UnknownDemand = string(unknown)
