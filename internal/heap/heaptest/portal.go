package heaptest

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"whyoom/internal/heap"
	"whyoom/internal/heap/hprof"
	"whyoom/internal/heap/hprof/hproftest"
)

// A Portal is the dump of a server that leaks sessions and class loaders, and some of its objects.
type Portal struct {
	Path string
	// Sessions is a static map, whose first key is long. The thread "main" has its table in a local variable.
	Sessions, Session heap.Address
	// Log is a builder with the PortalText. Upload has a text of more than a million bytes, and Image bytes that are no text.
	Log, Upload, Image heap.Address
	// Three loaders have the class plugin.Plugin. Only the newest is in the field Portal.current.
	OldestLoader, NewestLoader heap.Address
}

// PortalText has a control character, which a page shows as an escape.
var PortalText = strings.Repeat("top secret", 300) + "\u0085"

type portalWriter struct {
	*hproftest.Builder
	Portal
	stringClass, arrayClass hprof.ID
}

// WritePortal writes the dump of a Portal with so many sessions. It has 60 workers, of which worker-5 is blocked.
func WritePortal(t testing.TB, sessions int) Portal {
	w := &portalWriter{Builder: hproftest.New(8, nil)}
	boot := len(w.Records)
	w.stringClass = w.SystemClass(heap.StringClass, w.Object, hproftest.Ref("value"))
	w.arrayClass = w.SystemClass("[Ljava.lang.Object;", w.Object)
	table := w.addSessions(sessions)
	plugins := w.addPlugins()
	w.addTexts()
	w.Root(w.Class("portal.Portal", w.Object, 0, nil, []hproftest.Field{
		hproftest.Static("sessions", hprof.ID(w.Sessions)),
		hproftest.Static("listeners", w.array(plugins...)),
		hproftest.Static("current", plugins[0]),
		hproftest.Static("texts", w.array(hprof.ID(w.Log), hprof.ID(w.Upload), hprof.ID(w.Image))),
	}))
	w.addThreads(table)
	w.Records = slices.Concat(w.Records[boot:], w.Records[:boot]) // HotSpot writes java.lang.Object late
	w.Path = hproftest.Save(t, w.Build(1000))
	return w.Portal
}

func (w *portalWriter) text(text string) hprof.ID {
	return w.Instance(w.stringClass, w.Bytes([]byte(text)))
}

func (w *portalWriter) array(elements ...hprof.ID) hprof.ID {
	return w.ArrayAt(w.NextAddress(), w.arrayClass, elements...)
}

func intField(name string) hproftest.Field { return hproftest.Field{Name: name, Type: hprof.Int} }

func (w *portalWriter) addSessions(count int) (table hprof.ID) {
	hashMap := w.SystemClass("java.util.HashMap", w.Object, hproftest.Ref("table"), intField("size"))
	node := w.SystemClass("java.util.HashMap$Node", w.Object, hproftest.Ref("key"), hproftest.Ref("value"), hproftest.Ref("next"))
	session := w.Class("portal.Session", w.Object, 0, []hproftest.Field{intField("visits")}, nil)
	nodes := make([]hprof.ID, count)
	for i := range nodes {
		key := fmt.Sprint("id-", i)
		if i == 0 {
			key = strings.Repeat("k", 5000)
		}
		value := w.Instance(session, uint64(i))
		nodes[i] = w.Instance(node, w.text(key), value)
		w.Session = heap.Address(value)
	}
	table = w.array(nodes...)
	w.Sessions = heap.Address(w.Instance(hashMap, table, uint64(count)))
	return table
}

// addPlugins returns an instance of each loader's class, the newest first.
func (w *portalWriter) addPlugins() (plugins []hprof.ID) {
	loaderClass := w.SystemClass("java.net.URLClassLoader", w.SystemClass(heap.LoaderClass, w.Object))
	for i := range 3 {
		loader := w.Instance(loaderClass)
		plugins = append(plugins, w.Instance(w.Class("plugin.Plugin", w.Object, loader, nil, nil)))
		w.OldestLoader = heap.Address(loader)
		if i == 0 {
			w.NewestLoader = heap.Address(loader)
		}
	}
	return plugins
}

func (w *portalWriter) addTexts() {
	abstract := w.SystemClass("java.lang.AbstractStringBuilder", w.Object, hproftest.Ref("value"), intField("count"))
	var latin1 []byte
	for _, letter := range PortalText {
		latin1 = append(latin1, byte(letter))
	}
	withSpare := w.Bytes(slices.Concat(latin1, []byte("spare")))
	w.Log = heap.Address(w.Instance(w.SystemClass("java.lang.StringBuilder", abstract), withSpare, uint64(len(latin1))))
	w.Image = heap.Address(w.Bytes([]byte("\x89PNG\r\n\x1a\n")))
	w.Upload = heap.Address(w.Bytes(bytes.Repeat([]byte("id,amount\n"), 100_001)))
}

func (w *portalWriter) addThreads(table hprof.ID) {
	const runnable, blocked, sleeping = 0x5, 0x401, 0xe1
	thread := w.SystemClass(heap.ThreadClass, w.Object, hproftest.Ref("name"), intField("threadStatus"))
	w.Class("portal.Ledger", w.Object, 0, nil, nil)
	w.Thread(w.Instance(thread, w.text("main"), runnable),
		hproftest.Frame{Class: "portal.Portal", Method: "login", Locals: []hprof.ID{table}})
	for i := range 60 {
		status := uint64(sleeping)
		stack := []hproftest.Frame{{Class: "portal.Portal", Method: "await"}}
		if i == 5 {
			status = blocked
			stack = append(stack, hproftest.Frame{Class: "portal.Ledger", Method: "post"})
		}
		w.Thread(w.Instance(thread, w.text(fmt.Sprint("worker-", i)), status), stack...)
	}
}
