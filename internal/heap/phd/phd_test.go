package phd_test

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"whyoom/internal/base/testenv"
	"whyoom/internal/heap"
	"whyoom/internal/heap/heaptest"
	"whyoom/internal/heap/inspect"
	"whyoom/internal/heap/phd"
	"whyoom/internal/heap/phd/phdtest"
)

func load(t *testing.T, content []byte) *heap.Heap {
	t.Helper()
	return heaptest.Load(t, phdtest.Save(t, "heap.phd", content))
}

func at(h *heap.Heap, address uint64) heap.Object {
	return h.Find(heap.Address(address))[heap.Address(address)]
}

func targetsOf(h *heap.Heap, o heap.Object) (addresses []uint64) {
	for _, target := range h.Graph.Edges(o) {
		addresses = append(addresses, uint64(h.Address(target)))
	}
	return addresses
}

type expected struct {
	class   string
	size    uint64
	targets []uint64
}

// everyRecord has each kind of record, with each width of gap and of reference, forwards and backwards.
func everyRecord(format phdtest.Format) ([]byte, map[uint64]expected) {
	const object, item, items, near = 0x1000, 0x1040, 0x1080, 0x2000
	far := uint64(0xF000_0000)
	if format.Is64Bit {
		far = 0x7F00_0000_0000
	}
	w, want := phdtest.New(format), map[uint64]expected{}
	instance := func(address uint64, targets ...uint64) {
		w.Instance(address, item, targets...)
		want[address] = expected{class: "shop.Item", size: 40, targets: targets}
	}
	// Without its size, an array has a header of 16 bytes up to Java 6, and later of 8.
	arraySize := func(data uint64) uint64 {
		switch {
		case format.Version == 6:
			return data + 48
		case format.AllHashed || format.BeforeJ9:
			return data + 16
		}
		return data + 8
	}
	for _, base := range []uint64{near, far} {
		w.Hashed = base == far
		instance(base)
		instance(base+40, base)
		instance(base+0x1000, base, base+40, near)
		instance(base+80, slices.Repeat([]uint64{base + 0x1000}, 6)...)
		instance(base+120, slices.Repeat([]uint64{base, far}, 5)...)
		instance(base+0x100000, base+80)
		w.Primitives(base+0x100040, phdtest.Char, 12, 72)
		want[base+0x100040] = expected{class: "char[]", size: arraySize(24)}
		w.Primitives(base+0x200000, phdtest.Long, 70_000, 560_048)
		want[base+0x200000] = expected{class: "long[]", size: arraySize(560_000)}
		w.Array(base+0x400, item, 2, 56, base, far+40)
		want[base+0x400] = expected{class: "shop.Item[]", size: arraySize(8), targets: []uint64{base, far + 40}}
	}
	w.Class(object, "java/lang/Object", 0, 12)
	w.Hashed = false
	w.Class(item, "shop/Item", object, 36, near)
	w.Class(items, "[Lshop/Item;", object, 1_548_156)
	return w.Bytes(), want
}

func formats() (all []phdtest.Format) {
	for _, is64Bit := range []bool{false, true} {
		all = append(all,
			phdtest.Format{Version: 4, Is64Bit: is64Bit, BeforeJ9: true},
			phdtest.Format{Version: 4, Is64Bit: is64Bit, AllHashed: true},
			phdtest.Format{Version: 5, Is64Bit: is64Bit, AllHashed: true},
			phdtest.Format{Version: 5, Is64Bit: is64Bit},
			phdtest.Format{Version: 6, Is64Bit: is64Bit},
		)
	}
	return all
}

func TestEveryRecordInEveryFormat(t *testing.T) {
	for _, format := range formats() {
		t.Run(fmt.Sprintf("%+v", format), func(t *testing.T) {
			content, want := everyRecord(format)
			h := load(t, content)
			if len(h.Damage) > 0 || h.Version != "17" || int(h.BootLoader())-1 != len(want) {
				t.Fatalf("damage %v, Java %q, %d objects", h.Damage, h.Version, h.BootLoader()-1)
			}
			for address, e := range want {
				o := at(h, address)
				got := expected{class: h.ClassOf(o).Name, size: h.Graph.Size(o), targets: targetsOf(h, o)}
				if fmt.Sprint(got) != fmt.Sprint(e) {
					t.Errorf("%#x is %v, not %v", address, got, e)
				}
			}
			item := h.ClassNamed("shop.Item")
			if item.Super.Name != heap.ObjectClass || len(item.Statics) != 1 || item.Statics[0].Target != at(h, 0x2000) {
				t.Errorf("the class is %+v", item)
			}
		})
	}
}

func TestTheSizeOfAReference(t *testing.T) {
	for arrayBytes, want := range map[int]int{408: 4, 816: 8} {
		w := phdtest.New(phdtest.Current)
		w.Array(0x2000, 0x1000, 100, arrayBytes)
		w.Class(0x1000, "java/lang/Object", 0, 8)
		if got := load(t, w.Bytes()).Layout.ReferenceSize; got != want {
			t.Errorf("100 references in %d bytes take %d each", arrayBytes, got)
		}
	}
}

func TestAClassHasItsLoaderAndOnlyItsStatics(t *testing.T) {
	p := phdtest.NewProgram()
	plugins := p.New("java/net/URLClassLoader")
	p.Static("shop/Shop", plugins)
	h := load(t, p.Bytes())
	shop := h.ClassNamed("shop.Shop")
	if !h.IsBuiltInLoader(shop.Loader) || shop.Loader == h.BootLoader() {
		t.Errorf("its loader is a %s", h.ClassOf(shop.Loader).Name)
	}
	if len(shop.Statics) != 1 || shop.Statics[0].Target != at(h, plugins) {
		t.Errorf("its static fields are %+v", shop.Statics)
	}
	if h.AssumedRoots() != 0 {
		t.Errorf("%d objects are not reached from the boot loader's classes", h.AssumedRoots())
	}
}

func TestOnlyAReferentIsWeak(t *testing.T) {
	const soft, entry = "java/lang/ref/SoftReference", "java/lang/ThreadLocal$ThreadLocalMap$Entry"
	p := phdtest.NewProgram()
	queue, key, value := p.New("java/lang/ref/ReferenceQueue"), p.New("java/lang/ThreadLocal"), p.Buffer(10)
	isWeak := map[[2]uint64]bool{
		{p.New(soft, value, queue), value}: true,
		{p.New(soft, value, queue), queue}: false,
		{p.New(soft, queue), queue}:        false,
		{p.New(entry, key, value), key}:    true,
		{p.New(entry, key, value), value}:  false,
		{p.New(entry, value), value}:       false,
		{p.New("shop/Cart", value), value}: false,
	}
	h := load(t, p.Bytes())
	for edge, want := range isWeak {
		if got := h.ReferenceTo(at(h, edge[0]), at(h, edge[1])); got.Weak != want || got.Via != heap.ViaField {
			t.Errorf("%#x: %+v", edge, got)
		}
	}
}

func TestEntriesAreCountedWithoutSizeFields(t *testing.T) {
	const node = "java/util/concurrent/LinkedBlockingQueue$Node"
	p := phdtest.NewProgram()
	a, b := p.New("shop/Item"), p.New("shop/Item")
	inner := p.Map(a, b, a)
	last := p.New(node, b)
	want := map[uint64]int{
		p.List(a, b):                      2,
		p.List():                          0,
		inner:                             3,
		p.Map(inner, p.List(a, b)):        2,
		p.New("java/util/HashMap"):        0,
		p.New("java/util/HashSet", inner): 3,
		p.New("java/util/concurrent/LinkedBlockingQueue", p.New(node, p.New(node, a, last)), last, a): 2,
	}
	h := load(t, p.Bytes())
	for address, entries := range want {
		if got, known := h.Entries(at(h, address)); got != entries || !known {
			t.Errorf("a %s has %d entries, not %d", h.ClassOf(at(h, address)).Name, got, entries)
		}
	}
}

func TestDamage(t *testing.T) {
	p := phdtest.NewProgram()
	for range 100 {
		p.New("shop/Item")
	}
	whole := p.Bytes()
	classes := bytes.Index(whole, []byte("java/lang/Class"))
	for problem, content := range map[string][]byte{
		"without its end record":   whole[:len(whole)-1],
		"their names are lost":     whole[:classes],
		"illegal record type 0x09": append(slices.Clone(whole[:len(whole)-1]), 9),
		"2 bytes of the file":      append(slices.Clone(whole), 1, 2),
	} {
		h := load(t, content)
		if !h.Incomplete() || !strings.Contains(h.Damage[0].Problem, problem) {
			t.Errorf("the damage is %v, not %q", h.Damage, problem)
		}
		if size := h.Graph.Size(h.BootLoader() - 1); size != phdtest.InstanceSize {
			t.Errorf("%s: the last instance has %d bytes", problem, size)
		}
	}
	for problem, content := range map[string][]byte{
		"ends inside its header": whole[:40],
		"version 7":              phdtest.New(phdtest.Format{Version: 7}).Bytes(),
		"holds no objects":       phdtest.New(phdtest.Current).Bytes(),
	} {
		_, err := heaptest.Open(t, phdtest.Save(t, "heap.phd", content), 0)
		if err == nil || !strings.Contains(err.Error(), problem) {
			t.Errorf("the error is %v, not %q", err, problem)
		}
	}
}

// A javacore lists each loader's classes, and the bytes in use.
func TestRealDumpsAgreeWithTheirJavacores(t *testing.T) {
	folder := testenv.Corpus(t, "openj9")
	// The later one's figure includes the holes between objects.
	for stamp, inUse := range map[string]struct{ bytes, holes uint64 }{
		"20100112.141124.11580": {bytes: 0x1000000 - 0xF98F00, holes: 1 << 10},
		"20160404.083909.9480":  {bytes: 3_454_472, holes: 480 << 10},
	} {
		h := heaptest.Load(t, filepath.Join(folder, "heapdump."+stamp+".0002.phd"))
		javacore, err := os.ReadFile(filepath.Join(folder, "javacore."+stamp+".0003.txt"))
		if err != nil {
			t.Fatal(err)
		}
		var stated []int
		for _, match := range regexp.MustCompile(`loaded classes ([1-9]\d*)`).FindAllSubmatch(javacore, -1) {
			count, _ := strconv.Atoi(string(match[1]))
			stated = append(stated, count)
		}
		byLoader := map[heap.Object]int{}
		for _, class := range h.Classes {
			byLoader[class.Loader]++
		}
		slices.Sort(stated)
		if got := slices.Sorted(maps.Values(byLoader)); !slices.Equal(got, stated) {
			t.Errorf("%s: the loaders have %v classes, not %v", stamp, got, stated)
		}
		if got := inspect.Summarize(h).Bytes; got > inUse.bytes || got < inUse.bytes-inUse.holes || len(h.Damage) > 0 {
			t.Errorf("%s: %d bytes of %d, and damage %v", stamp, got, inUse.bytes, h.Damage)
		}
		checkNothingOverlapsOrDangles(t, h)
	}
}

// The program that this dump is from fills each of the JDK's collections with the same number of entries.
func TestEntriesInARealDump(t *testing.T) {
	h := heaptest.Load(t, filepath.Join(testenv.Corpus(t, "openj9"), "heapdump.20160404.083909.9480.0002.phd"))
	filled := map[string]bool{}
	for o := range h.InstancesOf((*heap.Class).IsCollection).All() {
		if entries, _ := h.Entries(o); entries == 341 {
			filled[h.ClassOf(o).Name] = true
		}
	}
	if len(filled) != 30 {
		t.Errorf("only these have all their entries: %v", filled)
	}
}

func checkNothingOverlapsOrDangles(t *testing.T, h *heap.Heap) {
	sizes := map[heap.Address]uint64{}
	for o := heap.Object(1); int(o) < h.Graph.Len(); o++ {
		sizes[h.Address(o)] = h.Graph.Size(o)
		if slices.ContainsFunc(h.Fields(o), heap.Value.Dangling) {
			t.Fatalf("%s refers to no object", h.Address(o))
		}
	}
	addresses, adjacent := slices.Sorted(maps.Keys(sizes)), 0
	for i, next := range addresses[1:] {
		end := addresses[i] + heap.Address(sizes[addresses[i]])
		if end > next {
			t.Fatalf("the object at %s reaches into the next", addresses[i])
		}
		if end == next {
			adjacent++
		}
	}
	if adjacent < len(addresses)*99/100 {
		t.Errorf("only %d of %d objects end where the next starts", adjacent, len(addresses))
	}
}

func FuzzOpen(f *testing.F) {
	for _, format := range formats() {
		content, _ := everyRecord(format)
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		file, translation, err := phd.Open("", bytes.NewReader(content), int64(len(content)), nil)
		if err != nil {
			return
		}
		defer translation.Close()
		h, err := heap.Load(file.Dumps[0], heap.Options{})
		if err != nil {
			return
		}
		defer h.Close()
		if len(h.Damage) != len(file.Dumps[0].Damage) {
			t.Fatalf("the translation is damaged: %v", h.Damage)
		}
		if inspect.Summarize(h).UnreachableObjects > 0 {
			t.Fatal("there is garbage")
		}
	})
}
