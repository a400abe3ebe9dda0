package step

import (
	"cmp"
	"slices"
	"strings"
)

// A Visit is a thread's stay on one line, or at one instruction, and what it did there.
type Visit struct {
	Step     int // its first
	Kind     Kind
	AfterGap bool
	Thread   Thread
	// Depth counts all frames, and OwnDepth leaves out libraries'.
	Depth, OwnDepth int

	// Method is the innermost of the program's own, if the thread is in any.
	Method *Method
	Instruction
	// Library is the innermost method, if that is a library's.
	Library *Method
	// Entered says that a call starts here, and Resumed that one has just returned to here.
	Entered, Resumed bool
	// Variables are the arguments of a call. Where a stack is first seen, they are all that are in scope.
	Variables []string
	Thrown    *Thrown

	// Effects are such as "total = 3" and "loads Point".
	Effects []string
	Output  []Output
}

// Trace tells a recording in order, by line or else by instruction.
func (r *Recording) Trace(byLine bool) []Visit {
	t := tracer{Player: NewPlayer(r), told: map[int]string{}}
	var visits []Visit
	latest := map[int]int{} // each thread's visit
	for i := range r.Steps {
		s := &r.Steps[i]
		t.advance()
		effects := t.effects(s)
		// A step's changes are the work of the instruction before it, unless that was not recorded.
		before, known := latest[s.Thread]
		if s.NewLine || !byLine || !known {
			latest[s.Thread], visits = len(visits), append(visits, t.visit(s))
		}
		if !known || s.AfterGap {
			before = len(visits) - 1
		}
		visits[before].add(effects)
		visits[before].Output = append(visits[before].Output, s.Output...)
	}
	return visits
}

// add keeps only the last of several effects on one thing.
func (v *Visit) add(effects []string) {
	for _, effect := range effects {
		if subject, _, _ := strings.Cut(effect, " "); subject != "loads" {
			v.Effects = slices.DeleteFunc(v.Effects, func(earlier string) bool { return strings.HasPrefix(earlier, subject+" ") })
		}
		v.Effects = append(v.Effects, effect)
	}
}

type tracer struct {
	*Player
	told map[int]string // each object's contents when they were last looked at
}

func (t tracer) visit(s *Step) Visit {
	v := Visit{Step: t.at, Kind: s.Kind, AfterGap: s.AfterGap, Thrown: s.Thrown}
	if s.Thread == 0 {
		return v
	}
	thread := t.threads[s.Thread-1]
	if v.Thread = thread.Thread; thread.top() != nil {
		v.Depth, v.OwnDepth = thread.top().depth, thread.top().ownDepth
	}
	v.Entered, v.Resumed = s.Kind == Execute && len(s.Push) > 0, s.Kind == Execute && len(s.Push) == 0 && s.Pop > 0
	for i := range slices.Backward(thread.frames) {
		switch f := &thread.frames[i]; {
		case f.Omitted > 0:
		case t.Methods[f.Method].Own():
			v.Method = &t.Methods[f.Method]
			v.Instruction = v.Method.At(f.PC)
			if i >= len(thread.frames)-len(s.Push) {
				t.eachVariable(f, func(variable Variable, s *slot) {
					v.Variables = append(v.Variables, variable.Name+" = "+t.describe(s.Value))
				})
			}
			return v
		case v.Library == nil:
			v.Library = &t.Methods[f.Method]
		}
	}
	return v
}

func (t tracer) effects(s *Step) (effects []string) {
	for _, class := range s.Loaded {
		if class.Own {
			effects = append(effects, "loads "+ShortName(class.Name))
		}
	}
	if s.Thread > 0 && len(s.Locals) > 0 && len(t.threads[s.Thread-1].frames) > 0 {
		t.eachVariable(t.threads[s.Thread-1].top(), func(v Variable, s *slot) {
			if s.changed == t.at {
				effects = append(effects, v.Name+" = "+t.describe(s.Value))
			}
		})
	}
	for _, field := range s.Statics {
		// A class that has just been loaded has only zeros and constants.
		if !slices.Contains(s.Loaded, Class{field.Class, true}) {
			effects = append(effects, field.fullName()+" = "+t.describe(field.Value))
		}
	}
	if len(s.Objects) > 0 {
		effects = append(effects, t.heapEffects()...)
	}
	for _, id := range s.Gone {
		delete(t.told, id)
	}
	return effects
}

// heapEffects tells the changes to objects that were there before.
func (t tracer) heapEffects() (effects []string) {
	const mostParts = 3
	names := t.names()
	for _, o := range t.outward() {
		_, known := t.told[o.ID]
		held, isCollection := t.collection(o.Object)
		if known && !isCollection && o.changed != t.at {
			continue
		}
		name, contents := cmp.Or(names[o.ID], string(Reference(o.ID))), o.Text
		for _, v := range held.values {
			contents += " " + string(v)
		}
		var parts []string
		for i, changed := range o.parts {
			if known && changed == t.at && !(isCollection && i < len(o.Fields) && o.Fields[i].Library) {
				parts = append(parts, name+dotted(o.partName(i))+" = "+t.describe(o.part(i)))
			}
		}
		if known && (contents != t.told[o.ID] || len(parts) > mostParts) {
			parts = []string{name + " is " + t.contents(o.Object, 2*glance)}
		}
		t.told[o.ID], effects = contents, append(effects, parts...)
	}
	return effects
}

func dotted(part string) string {
	if strings.HasPrefix(part, "[") {
		return part
	}
	return "." + part
}

// names calls objects as the moving thread's code could, such as "tea.next" or "grid[0]", where that is short.
func (t tracer) names() map[int]string {
	const longest = 24
	names, queue := map[int]string{}, []*object{}
	name := func(v Value, name string) {
		if o := t.objects[v.Object()]; o != nil && names[o.ID] == "" {
			names[o.ID], queue = name, append(queue, o)
		}
	}
	if moving := t.Steps[t.at-1].Thread; moving > 0 && t.threads[moving-1].top() != nil {
		t.eachVariable(t.threads[moving-1].top(), func(v Variable, s *slot) { name(s.Value, v.Name) })
	}
	for _, field := range t.statics {
		name(field.Value, field.fullName())
	}
	for ; len(queue) > 0; queue = queue[1:] {
		o := queue[0]
		for i := range o.size() {
			if len(names[o.ID]) < longest && o.part(i).Object() != 0 && (i >= len(o.Fields) || !o.Fields[i].Library) {
				name(o.part(i), names[o.ID]+dotted(o.partName(i)))
			}
		}
	}
	return names
}
