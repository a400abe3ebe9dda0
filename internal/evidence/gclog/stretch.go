package gclog

// A Stretch is the events that a run has in one file.
type Stretch struct {
	Path                string
	Number              int // of the file, within the run
	FirstLine, LastLine int

	start  int // the index of its first event
	events []Event
}

// Stretches returns the run's, in order.
func (r *Run) Stretches() (stretches []Stretch) {
	start := 0
	for i, e := range r.Events {
		if i+1 < len(r.Events) && r.Events[i+1].file == e.file {
			continue
		}
		stretches = append(stretches, Stretch{
			Path:      r.PathOf(e),
			Number:    int(e.file),
			FirstLine: int(r.Events[start].Line),
			LastLine:  int(e.Line),
			start:     start,
			events:    r.Events[start : i+1],
		})
		start = i + 1
	}
	return stretches
}

// Distance returns by how many lines a line is outside the stretch.
func (s Stretch) Distance(line int) int { return max(0, s.FirstLine-line, line-s.LastLine) }

// Nearest returns the index in the run of the event that is nearest to a line.
func (s Stretch) Nearest(line int) int {
	distance := func(e Event) int { return max(int(e.Line)-line, line-int(e.Line)) }
	nearest := 0
	for i, e := range s.events {
		if distance(e) < distance(s.events[nearest]) {
			nearest = i
		}
	}
	return s.start + nearest
}
