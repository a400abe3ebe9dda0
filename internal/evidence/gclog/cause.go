package gclog

// TraitsOfCause returns what a collection's cause, as HotSpot names it, says of it.
func TraitsOfCause(cause string) Traits { return causeTraits(cause) }
