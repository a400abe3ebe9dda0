package lab

import (
	"cmp"
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"whyoom/internal/area"
	"whyoom/internal/jdk"
)

// A Recipe is a scenario made concrete for one JDK on this system.
type Recipe struct {
	Scenario
	JDK     int        `json:"jdk"`
	Sources []Source   `json:"sources"`
	Limits  jdk.Limits `json:"limits"`
	Runs    []Launch   `json:"runs"`
	// Unsupported is why it cannot run, if it cannot.
	Unsupported string `json:"unsupported,omitempty"`

	libraries []string
}

// A Launch is one start of the JVM.
type Launch struct {
	Name  string   `json:"name,omitempty"` // of its variant
	Flags []string `json:"flags"`
}

// file names a launch's own copy of an evidence file.
func (l Launch) file(name string) string {
	if l.Name == "" {
		return name
	}
	return l.Name + "-" + name
}

// For returns the recipe for a JDK, with the user's flags last.
func (s Scenario) For(major int, userFlags []string) Recipe {
	r := Recipe{Scenario: s, JDK: major, Sources: s.Sources(), Limits: Limits, Unsupported: s.obstacle(major)}
	r.Area = s.AreaOn(major)
	r.Limits.Data, r.Limits.Memory = cmp.Or(s.data, Limits.Data), cmp.Or(s.memory, Limits.Memory)

	var own []string
	for _, f := range s.flags {
		if f.jdks.Has(major) {
			own = append(own, strings.Fields(f.text)...)
		}
	}
	if s.oneRequest && !jdk.RefusesMemory {
		own = append(own, fmt.Sprint("-Dsize=", int64(1)<<50))
	}
	for _, v := range slices.Concat(s.variants, make([]variant, max(0, 1-len(s.variants)))) {
		r.Runs = append(r.Runs, Launch{v.name, jdk.Override(slices.Concat(own, strings.Fields(v.flags)), userFlags)})
	}
	return r
}

func (s Scenario) obstacle(major int) string {
	switch a := area.Get(s.AreaOn(major)); {
	case major < 7:
		return "the scenarios need JDK 7 or later"
	case s.tomcat && major < 11:
		return "Tomcat 10.1 needs JDK 11 or later"
	case !a.JDKs.Has(major):
		return fmt.Sprintf("JDK %d has no %s", major, strings.ToLower(a.Name))
	case s.data > 0 && !s.oneRequest && !jdk.RefusesMemory:
		return "it needs a limit on a process's memory, which only Linux enforces"
	case s.native && (runtime.GOOS == "windows" || cCompiler() == ""):
		return "it needs a C compiler (cc, gcc or clang) on Linux or macOS"
	}
	return ""
}

func cCompiler() string {
	for _, name := range []string{"cc", "gcc", "clang"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

func (r Recipe) cArguments() []string {
	return []string{"-O0", "-w", "-shared", "-fPIC", "-o", r.class + ".so", r.class + ".c"}
}

// ByHand returns the shell commands that do what Run does, in a folder with the sources.
func (r Recipe) ByHand() []string {
	commands, path := []string{"javac " + r.class + ".java"}, "."
	if r.tomcat {
		path = `"` + classPath(".", tomcatJars("$CATALINA_HOME")) + `"`
		commands[0] = "javac -cp " + path + " " + r.class + ".java"
	}
	if r.native {
		commands = append(commands, "cc "+strings.Join(r.cArguments(), " "))
	}
	for _, launch := range r.Runs {
		java := strings.Join(slices.Concat([]string{"java"}, launch.Flags, []string{"-cp", path, r.class}), " ")
		if r.data > 0 && jdk.RefusesMemory {
			java = "(ulimit " + jdk.Limits{Data: r.data}.Ulimits()[0] + " && " + java + ")"
		} else if r.memory > 0 {
			java = fmt.Sprintf("systemd-run --user --scope -p MemoryMax=%dM -p MemorySwapMax=0 %s", r.memory>>20, java)
		}
		commands = append(commands, java)
	}
	return commands
}

// Modelled returns the recipe as it is on Linux with a C compiler, whatever this system is.
func (s Scenario) Modelled(major int, userFlags []string) Recipe {
	s.native, s.oneRequest = false, false
	return s.For(major, userFlags)
}
