package hprof

// SkipElements passes over an array's next n elements without reading them.
func (s *Scanner) SkipElements(n int) {
	bytes := min(s.body, int64(n)*int64(s.Elem.Size(s.idSize)))
	s.skip(bytes)
	s.body -= bytes
}
