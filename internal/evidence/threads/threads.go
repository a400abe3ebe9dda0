// Package threads reads thread dumps: jstack's text, and jcmd's JSON and plain text.
package threads

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"whyoom/internal/base/humanize"
	"whyoom/internal/base/lazy"
	"whyoom/internal/evidence/unwrap"
)

// A Dump is the last thread dump in a file.
type Dump struct {
	Line       int    `json:"-"`
	Format     string `json:"format"`
	VMVersion  string `json:"vm_version,omitempty"`
	JVMVersion string `json:"jvm_version,omitempty"`
	Dumps      int    `json:"dumps"`
	// Threads includes the VM's and the collector's.
	Threads    int            `json:"threads"`
	Virtual    int            `json:"virtual_threads,omitempty"`
	Carriers   int            `json:"carriers_of_virtual_threads,omitempty"`
	States     map[string]int `json:"states,omitempty"`
	Deadlocks  int            `json:"deadlocks"`
	Deadlocked []string       `json:"deadlocked_threads,omitempty"`
	Deepest    int            `json:"deepest_stack_frames"`
	Pools      []Pool         `json:"pools,omitempty"`
}

// A Reader takes a file's lines.
type Reader struct {
	dump       *Dump
	pools      Pools
	name       *string // of the thread being read
	frames     []string
	frameOf    map[string]string // by line, since threads share most of theirs
	inDeadlock bool
	quiet      int // lines since the last of the dump's
}

// Triggers are texts with which a dump or a thread starts.
var Triggers = []string{"Full thread dump", `"threadDump"`, " tid=0x", "Java-level deadlock", `" virtual`}

var (
	vmVersion    = lazy.Regexp(`VM \(?(\d[\w.+-]*)`)
	textThread   = lazy.Regexp(`^"(.*)" .*\btid=|^#\d+ "(.*)"`)
	jsonField    = lazy.Regexp(`^"(runtimeVersion|name|state|virtual)": ?(".*"|true)`)
	framePattern = lazy.Regexp(`^(?:at |")?(?:[\w.@-]*\\?/){0,2}` +
		`([\pL\pN_$./+]+\.[\pL\pN_$<>-]+\()(?:[\w.@+-]*/)?([\pL\pN_$ .:-]*\))`)
	statePattern = lazy.Regexp(`^[A-Z_]{3,13}`)
)

// Between threads there are lists of locks and of addresses.
const endsAfter = 60

// Add takes a line, and reports whether the next one is needed whatever it has.
func (r *Reader) Add(line unwrap.Line) bool {
	text := strings.TrimSpace(line.Text)
	isJSON := strings.HasPrefix(text, `"threadDump"`)
	thread := threadIn(text)
	if strings.Contains(text, Triggers[0]) || isJSON || r.dump == nil && thread != nil {
		r.begin(line, isJSON)
	}
	if r.dump == nil {
		return false
	}
	r.quiet++
	belongs := r.dump.Format == "json" && r.addJSON(text)
	if !belongs {
		belongs = r.addText(text, thread)
	}
	if belongs {
		r.quiet = 0
	}
	return r.quiet < endsAfter
}

// threadIn matches the line with which a thread starts. The expression is spared what follows the thread's ID.
func threadIn(text string) []string {
	switch {
	case strings.HasPrefix(text, "#"):
		return textThread().FindStringSubmatch(text)
	case strings.HasPrefix(text, `"`) && strings.Contains(text, "tid="):
		return textThread().FindStringSubmatch(text[:strings.LastIndex(text, "tid=")+len("tid=")])
	}
	return nil
}

func (r *Reader) begin(line unwrap.Line, isJSON bool) {
	next := &Dump{Line: line.Number, Format: "text", Dumps: 1, States: map[string]int{}}
	if r.dump != nil {
		r.endThread()
		next.Dumps = r.dump.Dumps + 1
		next.Deepest = r.dump.Deepest
	}
	if found := vmVersion().FindStringSubmatch(line.Text); found != nil {
		next.VMVersion = found[1]
	}
	if isJSON {
		next.Format = "json"
	}
	*r = Reader{dump: next, frameOf: r.frameOf}
}

func (r *Reader) addText(text string, thread []string) bool {
	switch state, isState := strings.CutPrefix(text, "java.lang.Thread.State: "); {
	case thread != nil:
		r.startThread(thread[1] + thread[2])
		if strings.Contains(text, `" virtual`) {
			r.dump.Virtual++
		}
	case isState:
		r.dump.States[statePattern().FindString(state)]++
	case strings.HasPrefix(text, "Carrying virtual thread"):
		r.dump.Carriers++
	case strings.HasPrefix(text, "Found one Java-level deadlock"):
		r.endThread()
		r.dump.Deadlocks++
		r.inDeadlock = true
	case r.inDeadlock && strings.HasPrefix(text, `"`) && strings.HasSuffix(text, `":`) && len(text) > 2:
		name := humanize.Harmless(text[1 : len(text)-2])
		if !slices.Contains(r.dump.Deadlocked, name) && len(r.dump.Deadlocked) < 1000 {
			r.dump.Deadlocked = append(r.dump.Deadlocked, name)
		}
	case !strings.HasSuffix(strings.TrimRight(text, `",`), ")") || strings.HasPrefix(text, "- "):
		if text == "" {
			r.endThread()
		}
		return false
	case r.name != nil:
		r.addFrame(text)
	default:
		return r.inDeadlock
	}
	return true
}

// addFrame counts every frame, but parses only enough of them to find the application's.
func (r *Reader) addFrame(text string) {
	const read = 40
	frame := ""
	if len(r.frames) < read {
		frame = r.frameIn(text)
		if frame == "" && !strings.HasPrefix(text, "at ") {
			return
		}
	}
	r.frames = append(r.frames, frame)
}

func (r *Reader) frameIn(text string) string {
	const mostKept, longestKept = 20_000, 500
	frame, known := r.frameOf[text]
	if known {
		return frame
	}
	if found := framePattern().FindStringSubmatch(text); found != nil {
		frame = found[1] + found[2]
	}
	if r.frameOf == nil || len(r.frameOf) == mostKept {
		r.frameOf = map[string]string{}
	}
	if len(text) <= longestKept {
		r.frameOf[strings.Clone(text)] = frame
	}
	return frame
}

func (r *Reader) addJSON(text string) bool {
	var found []string
	if strings.Contains(text, `":`) { // most lines are frames
		found = jsonField().FindStringSubmatch(text)
	}
	if found == nil {
		return strings.HasPrefix(text, `"tid"`) || strings.HasPrefix(text, `"container"`)
	}
	var value string
	_ = json.Unmarshal([]byte(found[2]), &value) // true is no string, and needs no value
	switch found[1] {
	case "runtimeVersion":
		r.dump.JVMVersion = value
	case "name":
		r.startThread(value)
	case "state":
		r.dump.States[statePattern().FindString(value)]++
	case "virtual":
		r.dump.Virtual++
	}
	return true
}

func (r *Reader) startThread(name string) {
	r.endThread()
	r.name = &name
	r.inDeadlock = false
	r.dump.Threads++
}

func (r *Reader) endThread() {
	if r.name == nil {
		return
	}
	r.dump.Deepest = max(r.dump.Deepest, len(r.frames))
	frames := slices.DeleteFunc(r.frames, func(frame string) bool { return frame == "" })
	// JDK 21's JSON has no states, and does not mark virtual threads.
	if r.dump.Format == "json" && len(r.dump.States) == 0 && slices.ContainsFunc(frames, runsVirtualThread) {
		r.dump.Virtual++
	}
	r.pools.Add(cmp.Or(*r.name, "(no name)"), frames)
	r.name, r.frames = nil, r.frames[:0]
}

func runsVirtualThread(frame string) bool {
	return strings.HasPrefix(frame, "java.lang.VirtualThread.run")
}

// Dump returns what was read, or nil.
func (r *Reader) Dump() *Dump {
	if r.dump != nil {
		r.endThread()
		slices.Sort(r.dump.Deadlocked)
		r.dump.Pools = r.pools.Largest()
	}
	return r.dump
}
