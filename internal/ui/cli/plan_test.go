package cli_test

import (
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"whyoom/internal/base/testenv"
	"whyoom/internal/jvm/plan"
)

type planned struct {
	Name, Collector string
	JDK             int
	Starts          bool
	Limits          map[string]*uint64
	Load            struct{ Classes, Threads int }
	Others          []planned
}

const shopManifest = `# The shop.
apiVersion: v1
kind: Secret
stringData: {password: ` + secret + `}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
spec:
  template:
    spec:
      containers:
      - name: proxy
        image: envoyproxy/envoy:v1.30
      - name: app
        image: eclipse-temurin:17-jre
        env:
        - {name: PASSWORD, value: ` + secret + `}
        - name: JAVA_TOOL_OPTIONS
          value: >-
            -XX:MaxRAMPercentage=90 -Dpassword=$(PASSWORD)
            -XX:OnOutOfMemoryError=$(PASSWORD)
        resources:
          limits: {memory: 1Gi, cpu: 500m}
      - name: indexer
        command: [java, -Xmx1g, -jar, indexer.jar, $(PASSWORD)]
`

func TestPlanFromFlags(t *testing.T) {
	t.Setenv("JAVA_TOOL_OPTIONS", "-Xss512k -Xmx100m")
	args := strings.Fields("plan --json --jdk 1.8 --memory 2Gi --cpus 2 --env _JAVA_OPTIONS=-XX:MaxDirectMemorySize=1m -- java -Xmx1g -jar a.jar")
	p := parse[planned](t, run(args...))
	for id, want := range map[string]uint64{"heap": 1 << 30, "stack": 512 << 10, "direct": 1 << 20, "class-space": 1 << 30, "code-cache": 240 << 20, "container": 2 << 30} {
		if got := p.Limits[id]; got == nil || *got != want {
			t.Errorf("%s has a limit of %v", id, got)
		}
	}
	if limit, listed := p.Limits["metaspace"]; limit != nil || !listed || p.Collector != "Parallel" {
		t.Errorf("%+v", p)
	}
}

func TestPlanOnOneScreen(t *testing.T) {
	run("plan", "--memory", "2g", "--", "-Xmx1800m -Xss512k").mustSay(t, 0, "A kernel kill comes first", "over the limit", "~", "Headroom", "JDK 21; --jdk")
	run("plan", "--memory", "2g", "--exit-code", "--", "-Xmx1800m").mustSay(t, 3, "raise the limit to 2.50 GiB")
	run("plan", "--memory", "2g", "--exit-code", "--", "-Xmx1g").mustSay(t, 0, "It fits", "an OutOfMemoryError at 1.00 GiB")
	run("plan", "--memory", "2g", "--", "-Xmx1690m").mustSay(t, 0, "It barely fits")
	run("plan", "--memory", "2g", "--", "-XX:PermSize=1g", "-Xss1k").mustSay(t, 0, "does not start", "PermGen is gone", "at least 136k")
}

func TestPlanReadsFilesOfOptions(t *testing.T) {
	file := filepath.Join(folderWith(t, map[string]string{"my options": "\ufeff-Xmx300m\r\n"}), "my options")
	run("plan", "--memory", "2g", "--", "@"+file).mustSay(t, 0, "300 MiB  -Xmx300m")
	run("plan", "--memory", "2g", "--", "@"+file+"s").mustSay(t, 1, "cannot read the file of options")
}

func TestPlanFromAManifest(t *testing.T) {
	text := runWithInput([]byte(shopManifest), "plan", "-")
	text.mustSay(t, 0, "kernel kill", "shop/app: JDK 17 with the Serial collector, 1 CPU", "[JAVA_TOOL_OPTIONS]", "shop/indexer")
	asJSON := runWithInput([]byte(shopManifest), "plan", "-", "--json")
	if p := parse[planned](t, asJSON); len(p.Others) != 1 || p.Others[0].Limits["container"] != nil || strings.Contains(text.out+asJSON.out, secret) {
		t.Error(asJSON.out)
	}
	runWithInput([]byte(shopManifest), "plan", "-", "--container", "indexer").mustSay(t, 0, "No limit on its memory is known", "resources.limits.memory")
	runWithInput([]byte(shopManifest), "plan", "-", "--", "-Xmx500m").mustSay(t, 0, "It fits")
}

func TestPlanRefusesBadInput(t *testing.T) {
	for text, reason := range map[string]string{
		strings.Replace(shopManifest, "1Gi", "1024m", 1):                            "thousandths of a byte; write 1024Mi",
		strings.Replace(shopManifest, "1Gi", "1GB", 1):                              "not a quantity",
		strings.Replace(shopManifest, "name: shop", "name: {{ .Release.Name }}", 1): "helm template",
		strings.Replace(shopManifest, "command: [java,", "command: java [", 1):      "line 27",
		shopManifest + "```\n":                                       "lines of Markdown",
		strings.ReplaceAll(shopManifest, "  ", "\t"):                 "indented with tabs",
		strings.ReplaceAll(shopManifest, "  ", "\u00a0\u00a0"):       "no-break spaces",
		strings.Replace(shopManifest, "{memory", "{\u00a0memory", 1): "line 25: it has no-break spaces",
		"apiVersion: v1\nkind: Service\n":                            "no pod",
	} {
		runWithInput([]byte(text), "plan", "-").mustSay(t, 1, reason)
	}
	run("plan", "--jdk", "5").mustSay(t, 2, "6 to 99")
	run("plan", "--memory", "512").mustSay(t, 2, "such as 512m")
	run("plan", "-Xmx1g").mustSay(t, 2, "put -- before")
}

const killedInTwoGiB = "memory.max:2147483648\nmemory.events:oom_kill 1\n"

func tracking(heap, other string) string {
	return "Native Memory Tracking:\n\nTotal: reserved=9000MB, committed=" + map[string]string{"1200MB": "1800MB", "10MB": "610MB"}[other] + "\n" +
		"-   Java Heap (reserved=512MB, committed=" + heap + ")\n-   Class (reserved=1100MB, committed=60MB)\n   (classes #9000)\n" +
		"-   Thread (reserved=50MB, committed=5MB)\n   (thread #50)\n-   Other (reserved=" + other + ", committed=" + other + ")\n"
}

func TestAKillIsAccountedFor(t *testing.T) {
	for text, want := range map[string][]string{
		"":                                    {"heap may use 512 MiB of that, which is the default", "class metadata ~", "is unexplained"},
		"JAVA_OPTS=-XX:MaxRAMPercentage=92.0": {"-XX:MaxRAMPercentage=92.0 leaves 162 MiB", "over the limit", "Lower the heap to -Xmx14"},
		"JAVA_OPTS=-Xmx600m":                  {"something outside the heap", "whyoom plan --jdk 21 --memory 2048m -- -Xmx600m"},
		tracking("500MB", "1200MB"):           {"1.17 GiB of direct buffers", "class metadata 60.0 MiB", "248 MiB is unexplained"},
		tracking("500MB", "10MB"):             {"1.40 GiB that the JVM does not track"},
		tracking("520MB", "10MB"):             {"the heap may use 520 MiB of that\n"},
	} {
		runWithInput([]byte(killedInTwoGiB+text+"\n"), "-").mustSay(t, 0, want...)
	}
}

func TestPlanFromEvidence(t *testing.T) {
	text := killedInTwoGiB + "Picked up JAVA_TOOL_OPTIONS: -Xmx1g -XX:+UseConcMarkSweepGC\n" + tracking("500MB", "10MB")
	p := parse[planned](t, runWithInput([]byte(text), "plan", "-", "--json"))
	if !p.Starts || p.JDK != 11 || p.Collector != "CMS" || *p.Limits["heap"] != 1<<30 || *p.Limits["container"] != 2<<30 || p.Load.Classes != 9000 {
		t.Errorf("%+v", p)
	}
}

func TestPlanNeverSaysThatTheFlagsOfAFailureFit(t *testing.T) {
	const (
		started = "memory.max:2147483648\nPicked up JAVA_TOOL_OPTIONS: -Xmx512m -XX:MaxDirectMemorySize=64m\n"
		thrown  = "Exception in thread \"main\" java.lang.OutOfMemoryError: "
		heap    = started + thrown + "Java heap space\n"
	)
	for _, c := range []struct{ text, flags, want string }{
		{heap, "", "These flags failed in the incident: Java heap exhausted at 512 MiB"},
		{heap, "", "follow the verdict's fix"},
		{heap, "-Xss512k", "no more room than the incident had"},
		{heap, "-Xmx1g", "cannot tell whether these flags cure the incident"},
		{heap, "-Xmx3g", "A kernel kill comes first"},
		{started + thrown + "Direct buffer memory\n", "-Xmx1g", "Direct memory exhausted at 64.0 MiB"},
		{started + thrown + "Metaspace\n", "", "These flags failed in the incident: Metaspace exhausted\n"},
		{thrown + "Java heap space\n", "-Xmx1g", "cure the incident: Java heap exhausted\n"},
		{killedInTwoGiB + "JAVA_OPTS=-Xmx600m\n", "", "These flags failed in the incident: a kernel kill at 2.00 GiB"},
		{killedInTwoGiB + "JAVA_OPTS=-Xmx600m\n", "-Xmx500m", "cannot tell"},
	} {
		r := runWithInput([]byte(c.text), "plan", "-", "--", c.flags)
		if r.mustSay(t, 0, c.want); strings.Contains(r.out, "It fits") {
			t.Error(r.out)
		}
	}
	// Nothing failed, or the budget explains the kill and has been put right.
	runWithInput([]byte(started), "plan", "-").mustSay(t, 0, "It fits")
	runWithInput([]byte(killedInTwoGiB+"JAVA_OPTS=-Xmx2g\n"), "plan", "-", "--", "-Xmx1g").mustSay(t, 0, "It fits")
}

func TestPlanFromOtherProjectsCrashes(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(testenv.Corpus(t, "hs_err"), "*.log"))
	if len(files) == 0 || slices.ContainsFunc(files, func(file string) bool { return !decode[planned](t, "plan", file).Starts }) {
		t.Errorf("each of %q is of a JVM that started", files)
	}
}

func TestPlanNamesTheSlipInAFlag(t *testing.T) {
	for flag, fix := range map[string]string{
		"-XX:+UseG1GC=true": "write -XX:+UseG1GC for on", "-XX:UseG1GC=true": "write -XX:+UseG1GC for on",
		"-XX:+MaxRAMPercentage=75": "write -XX:MaxRAMPercentage=VALUE", "-XX:+MaxMetaspaceSize": "no sign",
		"-xx:+UseG1GC": "capital", "-XX:+UseG1GC,-Xmx1g": "an argument of its own", "-Xmx=1g": "no equals sign", "-Xmx2,048m": "no comma", "$OPTS": "Only a shell",
		"-XX:+PrintInlining": "UnlockDiagnosticVMOptions before",
	} {
		run("plan", "--memory", "2g", "--exit-code", "--", flag).mustSay(t, 3, "does not start", fix)
	}
	unclosed := strings.Replace(shopManifest, "-Dpassword=", `-Dpassword="`, 1)
	r := runWithInput([]byte(unclosed), "plan", "-")
	if r.mustSay(t, 0, "does not start", "Unmatched quote in JAVA_TOOL_OPTIONS"); strings.Contains(r.out, secret) {
		t.Error(r.out)
	}
}

func TestTheNextCommandOfAKillHasTheVerdictsLoad(t *testing.T) {
	text := []byte(killedInTwoGiB + "JAVA_OPTS=-Xmx512m -XX:MaxDirectMemorySize=2g\n" + tracking("500MB", "1200MB"))
	next := parse[struct{ Verdict struct{ Next []string } }](t, runWithInput(text, "-", "--json")).Verdict.Next
	type figures struct {
		Load        plan.Load
		Budget      plan.Budget
		Recommended struct{ Flags []string }
	}
	want := parse[figures](t, runWithInput(text, "plan", "-", "--json"))
	got := parse[figures](t, run(slices.Insert(next[1:], 1, "--json")...))
	if want.Load.Metaspace != 60<<20 || !reflect.DeepEqual(got, want) {
		t.Errorf("%q gives %+v, and the evidence %+v", next, got, want)
	}
}

func TestPlanOffersNoFlagsForUntrackedMemory(t *testing.T) {
	untracked := runWithInput([]byte(killedInTwoGiB+tracking("500MB", "10MB")), "plan", "-")
	untracked.mustSay(t, 0, "No flags cure this")
	if strings.Contains(untracked.out, "eadroom") || strings.Contains(untracked.out, "  Add ") {
		t.Error(untracked.out)
	}
	runWithInput([]byte(killedInTwoGiB+tracking("500MB", "1200MB")), "plan", "-").mustSay(t, 0, "blames direct buffers", "  Add ")
}
