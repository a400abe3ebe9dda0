package inspect_test

import (
	"strings"
	"testing"

	"whyoom/internal/heap"
	"whyoom/internal/heap/graph"
	"whyoom/internal/heap/heaptest"
	"whyoom/internal/heap/holder"
	"whyoom/internal/heap/inspect"
	"whyoom/internal/heap/refpath"
)

func portalHeap(t *testing.T) (*heap.Heap, heaptest.Portal) {
	portal := heaptest.WritePortal(t, 30)
	return heaptest.Load(t, portal.Path), portal
}

func TestPathsLeadWithTheLastingHolder(t *testing.T) {
	h, portal := portalHeap(t)
	paths := must(inspect.PathsTo(h, portal.Session, inspect.Options{})).Paths
	if len(paths) != 2 || !paths[0].Holder || paths[0].Steps[1].Field != "sessions" || paths[1].Steps[1].Via != heap.ViaLocal {
		t.Errorf("the paths to a session are %+v", paths)
	}
	if paths := must(inspect.PathsTo(h, portal.Sessions, inspect.Options{})).Paths; len(paths) != 1 {
		t.Errorf("the one path to the map is given as %+v", paths)
	}
	merged := must(inspect.MergedPaths(h, "portal.Session", inspect.Options{}))
	if merged.Paths[0].Objects != 30 || merged.Paths[0].Steps[1].Field != "sessions" {
		t.Errorf("the paths to all sessions are %+v", merged)
	}
	if threads := must(inspect.MergedPaths(h, heap.ThreadClass, inspect.Options{})); threads.Objects != 61 || threads.Weak {
		t.Errorf("the paths to the threads are %+v", threads)
	}
}

func TestTheFirstPathIsTheVerdicts(t *testing.T) {
	h := demoHeap(t)
	x := inspect.NewIndex(h)
	var objects []heap.Object
	for p := graph.Top + 1; int(p) < h.Tree().Len(); p += 499 {
		if o := h.Tree().Node(p); h.KindOf(o).Mirror == nil && !h.ClassOf(o).Extends(heap.LoaderClass) {
			objects = append(objects, o)
		}
	}
	compared := 0
	for o, want := range holder.Why(h, objects) {
		if want.Tier() == refpath.WeakReferences || len(want) < 2 {
			continue
		}
		compared++
		first := must(x.PathsTo(h.Address(o), 1)).Paths[0]
		if got := refpath.Simplify(h, first.Steps); !first.Holder || got.Signature() != want.Signature() {
			t.Errorf("the first path is %q, not %q", got.Lines(), want.Lines())
		}
	}
	if compared < 100 {
		t.Errorf("only %d paths were compared", compared)
	}
}

func TestPathsToTheClassOfOneLoader(t *testing.T) {
	h, portal := portalHeap(t)
	for loader, field := range map[heap.Address]string{portal.OldestLoader: "listeners", portal.NewestLoader: "current"} {
		paths := must(inspect.MergedPathsIn(h, "plugin.Plugin", &loader, inspect.Options{}))
		if paths.Objects != 1 || paths.Paths[0].Steps[1].Field != field {
			t.Errorf("the paths for %s are %+v", loader, paths)
		}
	}
	if _, err := inspect.MergedPathsIn(h, "plugin.Plugin", &portal.Session, inspect.Options{}); err == nil {
		t.Error("a session was taken for a loader")
	}
}

func TestLoadersAreToldApart(t *testing.T) {
	h, portal := portalHeap(t)
	want := map[heap.Address]inspect.Traits{
		0:                   {},
		portal.OldestLoader: {Example: "plugin.Plugin", Copies: 3, Copy: 1, KeptBy: "static field portal.Portal.listeners"},
		portal.NewestLoader: {Example: "plugin.Plugin", Copies: 3, Copy: 3, KeptBy: "static field portal.Portal.current"},
	}
	for _, l := range inspect.NewLoaders(h, inspect.Options{}).Loaders {
		if traits, isMeant := want[l.Address]; isMeant && l.Traits == traits {
			delete(want, l.Address)
		}
	}
	if len(want) > 0 {
		t.Errorf("no loaders are as in %+v", want)
	}
}

func TestObjectsHaveEntriesAndTexts(t *testing.T) {
	h, portal := portalHeap(t)
	addresses := []heap.Address{portal.Sessions, portal.Log, portal.Upload, portal.Image}
	objects := must(inspect.NewObjects(h, addresses, inspect.Options{Top: 5, ShowValues: true})).Objects
	contents := objects[0].Contents
	first := contents.Members[0]
	if contents.Total != 30 || len(contents.Members) != 5 || first.Key.TextLength != 5000 ||
		first.Retained != first.Key.Retained+first.Value.Retained || contents.Members[1].Key.TextLength != 0 {
		t.Errorf("the map has %+v, and first %+v", contents, first.Key)
	}
	if log := objects[1]; *log.Text != heaptest.PortalText || log.TextLength != 0 {
		t.Errorf("the builder has %q", *log.Text)
	}
	if upload := objects[2]; !strings.HasPrefix(*upload.Text, "id,amount\n") || upload.TextLength != 1_000_010 {
		t.Errorf("the upload has %.20q, of %d", *upload.Text, upload.TextLength)
	}
	if objects[3].Text != nil {
		t.Errorf("the image has the text %q", *objects[3].Text)
	}
	for _, o := range must(inspect.NewObjects(h, addresses, inspect.Options{Top: 5})).Objects {
		if o.Text != nil || o.Contents != nil && o.Contents.Members[0].Key.Text != nil {
			t.Errorf("%s shows a text that was not asked for", o.Subject)
		}
	}
}

func TestThreadsMatchByNameStateAndAnyFrame(t *testing.T) {
	h, _ := portalHeap(t)
	for match, want := range map[string]int{"": 61, "ledger.POST": 1, "blocked": 1, "TIMED_WAITING": 59, "worker-1": 11, "Missing": 0} {
		if got := inspect.MatchingThreads(h, match, inspect.Options{Top: 3}); got.Total != want {
			t.Errorf("%d threads match %q, not %d", got.Total, match, want)
		}
	}
}
