// Package lab makes each memory area overflow on a real JVM, within limits.
package lab

import (
	"embed"
	"slices"
	"time"

	"whyoom/internal/area"
	"whyoom/internal/jdk"
)

// Limits is what no scenario can exceed, whatever flags are added.
var Limits = jdk.Limits{Memory: 1 << 30, Threads: 1000, Disk: 512 << 20, Time: 30 * time.Second, Data: 1 << 30, AddressSpace: 4 << 30}

// A Scenario is a short Java program, and how to run it.
type Scenario struct {
	Name  string  `json:"name"`
	Area  area.ID `json:"area"`
	Shows string  `json:"shows"`
	// Overflows is false for the scenarios that measure, or that show a cure.
	Overflows bool `json:"overflows"`

	class string
	flags []flags
	// variants are run one after the other and compared. Most scenarios have none.
	variants []variant
	expect   expectation

	data   uint64 // a lower Limits.Data, which is what makes it fail
	memory uint64 // a lower Limits.Memory, which the kernel must enforce
	// oneRequest says that without Limits.Data it can fail with -Dsize too large for any machine.
	oneRequest bool
	native     bool // it has a C part
	tomcat     bool
}

type flags struct {
	jdks area.JDKs
	text string
}

type variant struct{ name, flags string }

func everywhere(text string) []flags { return []flags{{text: text}} }

// withMethodArea limits the method area, whichever that is.
func withMethodArea(size, text string) []flags {
	all := everywhere(text)
	for _, a := range []area.Area{area.Get(area.PermGen), area.Get(area.Metaspace)} {
		all = append(all, flags{a.JDKs, a.LimitFlag() + "=" + size})
	}
	return all
}

// Serial starts the fewest threads, and behaves alike on every JDK and machine.
const (
	serial = "-XX:+UseSerialGC "
	small  = serial + "-Xmx32m "
)

var scenarios = []Scenario{
	{Name: "heap-fill", Area: area.Heap, Shows: "A leak: small objects added to a list",
		class: "HeapFill", flags: everywhere(serial + "-Xms20m -Xmx20m"), expect: says("Java heap space")},
	{Name: "heap-huge-array", Area: area.Heap, Shows: "One array too large for an empty heap",
		class: "HeapHugeArray", flags: everywhere(serial + "-Xmx20m"), expect: says("Java heap space")},
	{Name: "array-limit", Area: area.Heap, Shows: "A length that no heap size allows",
		class: "ArrayLimit", flags: everywhere(small), expect: says("exceeds VM limit")},
	// With the default thresholds this error and "Java heap space" race, and either can win.
	{Name: "gc-overhead", Area: area.Heap, Shows: "A collector that gives up before the heap is quite full",
		class: "GcOverhead", flags: everywhere("-XX:+UseParallelGC -XX:ParallelGCThreads=2 -Xms12m -Xmx12m -XX:GCTimeLimit=10 -XX:GCHeapFreeLimit=50"),
		expect: says("GC overhead limit exceeded")},
	{Name: "string-intern", Area: area.Heap, Shows: "Interned strings fill the heap, not the method area",
		class: "StringIntern", flags: withMethodArea("10m", serial+"-Xmx20m"), expect: says("Java heap space")},

	{Name: "stack-recursion", Area: area.Stack, Shows: "How deep calls go, by -Xss and by frame size",
		class: "StackRecursion", flags: everywhere(small + "-Xss256k"), expect: says(area.StackOverflowError)},
	{Name: "stack-mutual", Area: area.Stack, Shows: "Two toString methods that call each other",
		class: "StackMutual", flags: everywhere(small + "-Xss256k"), expect: says(area.StackOverflowError)},
	{Name: "native-stack", Area: area.Stack, Shows: "Recursion in C: the process dies with no Java error",
		class: "NativeStack", flags: everywhere(small + "-Xss256k"), native: true, expect: crashesSilently},
	{Name: "threads", Area: area.Threads, Shows: "Threads until the system refuses one",
		class: "Threads", flags: everywhere(small + "-Xss1m"), data: 208 << 20, oneRequest: true, expect: says("native thread")},

	{Name: "metaspace", Area: area.Metaspace, Shows: "A new class for each proxy (PermGen on JDK 7)",
		class: "Proxies", flags: withMethodArea("12m", serial+"-Xmx128m"), expect: says("Metaspace", "PermGen space")},
	{Name: "metaspace-cached", Area: area.Metaspace, Shows: "The same proxies with their class cached: no overflow",
		class: "Proxies", flags: withMethodArea("12m", serial+"-Xmx128m -Dcached=true")},
	{Name: "loader-leak", Area: area.Metaspace, Shows: "Class loaders that outlive their deployment",
		class: "LoaderLeak", flags: withMethodArea("12m", serial+"-Xmx128m"), expect: says("Metaspace", "PermGen space")},
	{Name: "class-space", Area: area.ClassSpace, Shows: "Many tiny classes",
		class: "ClassSpace", flags: everywhere(serial + "-Xmx128m -XX:CompressedClassSpaceSize=16m"), expect: says("Compressed class space")},
	{Name: "code-cache", Area: area.CodeCache, Shows: "No room for more machine code",
		class: "CodeCache", flags: everywhere(small + "-XX:ReservedCodeCacheSize=3m"), expect: says("CodeCache")},

	{Name: "direct-buffer", Area: area.Direct, Shows: "Direct buffers at their own limit",
		class: "DirectBuffer", flags: everywhere(small + "-XX:MaxDirectMemorySize=10m"), expect: says("Direct buffer memory", "direct buffer memory")},
	{Name: "unsafe", Area: area.Native, Shows: "Raw memory: no message before JDK 17, and a dump that shows nothing",
		class: "UnsafeBlocks", flags: everywhere(small), data: 512 << 20, oneRequest: true, expect: refusesUnsafe},
	{Name: "map-failed", Area: area.Native, Shows: "Mapped files that are never unmapped",
		class: "MapFailed", flags: everywhere(small), data: 512 << 20, expect: says("Map failed")},
	{Name: "native-malloc", Area: area.Native, Shows: "The JVM's own malloc fails, and it leaves an hs_err file",
		class: "NativeMalloc", flags: everywhere(small), data: 384 << 20, expect: says("Native memory allocation")},
	{Name: "container-kill", Area: area.Container, Shows: "The kernel kills a JVM that has no error of its own",
		class: "ContainerKill", flags: everywhere(small), memory: 128 << 20, expect: isKilled},

	{Name: "escape-analysis", Area: area.Heap, Shows: "Bytes allocated for an object, by how far it escapes",
		class: "EscapeAnalysis", flags: everywhere(small + "-Xbatch -XX:CompileCommand=quiet -XX:CompileCommand=dontinline,EscapeAnalysis::notInlined"),
		variants: []variant{{"on", "-XX:+DoEscapeAnalysis"}, {"off", "-XX:-DoEscapeAnalysis"}}},
	{Name: "tlab", Area: area.Heap, Shows: "Refills, waste and speed of threads' allocation buffers",
		class: "Tlab", flags: []flags{
			{text: small + "-Xms32m"}, {area.JDKs{To: 8}, "-XX:+PrintTLAB"}, {area.JDKs{From: 9}, "-Xlog:gc+tlab=debug"},
		},
		variants: []variant{{"on", "-XX:+UseTLAB"}, {"off", "-XX:-UseTLAB"}}},

	{Name: "tomcat-heap", Area: area.Heap, Shows: "A worked case: Tomcat's sessions fill the heap", tomcat: true,
		class: "TomcatHeap", flags: everywhere(serial + "-Xmx48m -XX:+ExitOnOutOfMemoryError"), expect: says("Java heap space")},
	{Name: "tomcat-metaspace", Area: area.Metaspace, Shows: "A worked case: Tomcat's redeployments fill Metaspace", tomcat: true,
		class: "TomcatMetaspace", flags: withMethodArea("32m", serial+"-Xmx128m -XX:+ExitOnOutOfMemoryError"), expect: says("Metaspace")},
}

// All returns the scenarios.
func All() []Scenario {
	all := slices.Clone(scenarios)
	for i := range all {
		all[i].Overflows = all[i].expect != nil
	}
	return all
}

// Find returns the scenario of that name.
func Find(name string) (Scenario, bool) {
	i := slices.IndexFunc(scenarios, func(s Scenario) bool { return s.Name == name })
	if i < 0 {
		return Scenario{}, false
	}
	return All()[i], true
}

// The C file has another ending, lest Go take the folder for a package with cgo.
//
//go:embed scenarios
var sources embed.FS

// A Source is a file of a scenario.
type Source struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// Sources returns the scenario's files.
func (s Scenario) Sources() []Source {
	read := func(name, stored string) Source {
		text, _ := sources.ReadFile("scenarios/" + stored)
		return Source{name, string(text)}
	}
	files := []Source{read(s.class+".java", s.class+".java")}
	if s.native {
		files = append(files, read(s.class+".c", s.class+".c.txt"))
	}
	return files
}

// AreaOn returns the area that the scenario fills on a JDK.
func (s Scenario) AreaOn(major int) area.ID {
	if s.Area == area.Metaspace {
		return area.ForClasses(major)
	}
	return s.Area
}
