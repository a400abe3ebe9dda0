package sizing

import "math/bits"

// sizeCodeCache settles which compilers run, since that decides how much room their code gets.
func (s *startup) sizeCodeCache() error {
	level := s.Options.Bytes("TieredStopAtLevel", 4)
	tiered := s.Options.Bool("TieredCompilation", s.JDK >= 8)
	s.Interpreted = !s.Options.Bool("UseCompiler", true) || tiered && level == 0
	s.Optimizing = !s.Interpreted && (!tiered || level >= 4)

	limit := uint64(48 * mib)
	if tiered && s.Options.Bool("UseCompiler", true) && (s.JDK < 17 || s.Optimizing) {
		limit *= byJDK[uint64](s.JDK, 2, 8, 5)
	}
	s.CodeCache = Extent{s.Options.Bytes("InitialCodeCacheSize", 2496*kib), s.Options.Bytes("ReservedCodeCacheSize", limit)}

	log := func(n int) int { return bits.Len(uint(max(n, 1))) - 1 }
	switch {
	case s.Interpreted:
	case tiered:
		s.CompilerThreads = max(log(s.CPUs)*log(log(s.CPUs))*3/2, 2)
	default:
		s.CompilerThreads = 2
	}
	s.CompilerThreads = int(s.Options.Bytes("CICompilerCount", uint64(s.CompilerThreads)))
	return nil
}
