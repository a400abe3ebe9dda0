package record

import (
	"slices"

	"whyoom/internal/bytecode"
	"whyoom/internal/jdwp"
	"whyoom/internal/step"
)

// arrive records a thread at a breakpoint, and the instructions that are sure to follow.
// It returns false if the JVM ended meanwhile.
func (r *recorder) arrive(e jdwp.Event) bool {
	m := r.method(e.Location)
	if !m.own() {
		return false
	}
	t := r.thread(e.Thread)
	r.arm(m)
	r.setStatus(t, step.Running)
	if in := t.top().instruction(); in == nil || t.unwinding || in.Effect == bytecode.Return && !t.returnsToOwn() {
		r.libraryRan()
	}
	if !r.follow(t, m, e.PC) {
		return false
	}
	r.moved = r.moved || t.thrown != nil
	t.unwinding, t.thrown = false, nil
	r.refresh(t)
	r.emit(step.Execute, t)
	for f := t.top(); f.instruction().Effect == bytecode.None && len(r.recording.Steps) < r.Steps; {
		pc := f.Code[f.index[f.pc]+1].PC
		if m.stops[pc] {
			break
		}
		r.moveTo(t, pc)
		r.emit(step.Execute, t)
	}
	return true
}

// follow brings a thread's frames up to date. Only a call or an exception makes it ask for them.
func (r *recorder) follow(t *thread, m *method, pc int) bool {
	in := t.top().instruction()
	entered := pc == 0 && (in == nil || t.unwinding || !slices.Contains(in.Targets, 0))
	kept := t.certain()
	if !entered && !t.unwinding && kept > 0 && t.frames[kept-1].method == m {
		r.continueIn(t, kept, pc)
		return true
	}

	var above []jdwp.Frame
	r.vm.Frames(t.id, 0, 1, func(top []jdwp.Frame) { above = top })
	depth := r.depthOf(t.id)
	if depth == 0 || len(above) == 0 {
		return false
	}
	if t.unwinding || !entered || kept >= depth {
		if kept = r.survivors(t, depth, entered); kept == depth {
			t.fatal = false // native code has caught it, if nothing else did
			r.continueIn(t, kept, pc)
			return true
		}
	}
	above = append(r.framesOf(t.id, depth, kept, depth-1), above...)
	if len(above) > 1 {
		r.libraryRan()
	} else if kept > 0 {
		caller := t.frames[kept-1]
		caller.direct = caller.instruction().Member.Name == m.Name
	}
	r.restack(t, kept, above)
	r.next.NewLine = true
	return true
}

// continueIn moves on in the frame at a depth, whose instruction is now done.
func (r *recorder) continueIn(t *thread, depth, pc int) {
	r.popTo(t, depth)
	r.executed(t.top())
	r.moveTo(t, pc)
}

// throw records an exception, unless it stays within a library, as many do while classes load.
func (r *recorder) throw(e jdwp.Event) bool {
	t := r.living[e.Thread]
	if t == nil {
		return false
	}
	inLibrary := !r.method(e.Location).own()
	if inLibrary && t.thrown != nil && t.thrown.id == e.Exception { // passed on by a library's finally block
		t.fatal = r.catcher(e) == ""
		return false
	}
	if inLibrary && t.certain() == 0 {
		return false
	}
	depth, kept := r.depthOf(t.id), t.certain()
	if in := t.top().instruction(); t.unwinding || kept > depth || in == nil || in.Effect == bytecode.Return {
		kept = r.survivors(t, depth, false)
	}
	above := r.framesOf(t.id, depth, kept, depth)
	catches := func(f jdwp.Frame) bool { return f.Class == e.Catch.Class && f.Method == e.Catch.Method }
	if inLibrary && (kept == 0 || slices.ContainsFunc(above, catches) && !r.method(e.Catch).own()) || kept+len(above) == 0 {
		return false
	}
	if kept > 0 {
		r.executed(t.frames[kept-1])
	}
	r.libraryRan()
	r.restack(t, kept, above)
	r.setStatus(t, step.Running)
	r.emitThrow(t, e)
	return true
}

func (r *recorder) emitThrow(t *thread, e jdwp.Event) {
	thrown := r.value(jdwp.Value{Tag: jdwp.TagObject, Bits: uint64(e.Exception)})
	t.unwinding, t.thrown, r.moved = true, thrown.object, true
	r.refresh(t)
	t.last = &step.Thrown{Object: thrown.text, Catcher: r.catcher(e)}
	if o := thrown.object; o != nil && o.class != nil {
		t.last.Class = o.class.name
		for i, field := range o.now.Fields {
			if message := o.parts[i].object; field.Name == "detailMessage" && field.Library && message != nil {
				t.last.Message = message.now.Text
			}
		}
	}
	t.fatal, r.next.Thrown = t.last.Catcher == "", t.last
	r.emit(step.Throw, t)
}

// catcher names the method that catches an exception, or is "".
func (r *recorder) catcher(e jdwp.Event) string {
	if e.Catch.Class == 0 {
		return ""
	}
	m := r.method(e.Catch)
	if m.class.name == "java.lang.VirtualThread" && m.Name == "run" { // only to report it as uncaught
		return ""
	}
	return step.ShortName(m.class.name) + "." + m.Name
}
