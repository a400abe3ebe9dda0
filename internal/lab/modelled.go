package lab

// Modelled returns the recipe as it is on Linux with a C compiler, whatever this system is.
func (s Scenario) Modelled(major int, userFlags []string) Recipe {
	s.native, s.oneRequest = false, false
	return s.For(major, userFlags)
}
