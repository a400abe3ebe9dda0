package cli_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
)

func eachLine(text string, wrap func(string) string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		b.WriteString(wrap(strings.TrimSuffix(line, "\n")) + "\n")
	}
	return b.String()
}

func quoted(text string) string {
	encoded, _ := json.Marshal(text)
	return string(encoded)
}

// gcLog has a full collection every ten minutes, or every second where it frees nothing.
func gcLog(liveMB ...int) (log string) {
	seconds := 0
	for i, live := range liveMB {
		before := min(live+200, 1000)
		if seconds += 600; live > 950 && liveMB[i-1] > 950 {
			seconds -= 599
		}
		log += fmt.Sprintf("[%d.000s][info][gc] GC(%d) Pause Full (G1 Compaction Pause) %dM->%dM(1024M) 900.000ms\n", seconds, i, before, live)
	}
	return log
}

func youngLog(afterMB ...int) (log string) {
	for i, after := range afterMB {
		log += fmt.Sprintf("[%d.000s][info][gc] GC(%d) Pause Young (Allocation Failure) %dM->%dM(1024M) 9.000ms\n", 600*(i+1), i, min(after+200, 1000), after)
	}
	return log
}

func futileFulls(second, count int) (log string) {
	for i := range count {
		log += fmt.Sprintf("[%d.00%ds][info][gc] GC(%[2]d) Pause Full (Allocation Failure) 990M->990M(1024M) 1.000ms\n", second, i)
	}
	return log
}

// pod describes a JVM and its proxy, one of which has ended.
func pod(ended, reason string, status int) string {
	text := "Containers:\n"
	for _, name := range []string{"envoy", "app"} {
		if text += "  " + name + ":\n    Ready: True\n"; name == ended {
			text += fmt.Sprintf("    Last State:     Terminated\n      Reason:       %s\n      Exit Code:    %d\n", reason, status)
		}
	}
	return text + "    Environment:\n      JAVA_OPTS:  -XX:+ExitOnOutOfMemoryError\n"
}

const (
	heapError   = "java.lang.OutOfMemoryError: Java heap space\n\tat shop.Store.load(Store.java:7)\n"
	threadError = "java.lang.OutOfMemoryError: unable to create native thread\n\tat java.lang.Thread.start0(Native Method)\n\tat shop.Mail.send(Mail.java:9)\n"
	bufferError = "java.lang.OutOfMemoryError: Java heap space\n\tat java.io.ByteArrayOutputStream.grow(B.java:1)\n\tat shop.Upload.keep(Upload.java:3)\n"
	crashHead   = "# There is insufficient memory for the Java Runtime Environment to continue.\n" +
		"# Native memory allocation (mmap) failed to map 65536 bytes for committing reserved memory.\n---------------  S Y S T E M  ---------------\n"
	classError   = "java.lang.OutOfMemoryError: Metaspace\n\tat java.lang.ClassLoader.defineClass1(Native Method)\n"
	leftBehind   = "WARNING: The web application [shop] appears to have started a thread named [sweeper] but has failed to stop it.\n"
	roomyMachine = "Memory: 4k page, physical 16000000k(9000000k free), swap 0k(0k free)\n"
)

func directError(limitMiB int) string {
	return fmt.Sprintf("java.lang.OutOfMemoryError: Cannot reserve 8192 bytes of direct buffer memory (allocated: %d, limit: %[1]d)\n", limitMiB<<20)
}

func killed(name string) string {
	return "[91.1] Memory cgroup out of memory: Killed process 77 (" + name + ") total-vm:4000000kB, anon-rss:1040000kB, file-rss:0kB, shmem-rss:0kB\n"
}

func threadDump(pools int) string {
	dump := "Full thread dump OpenJDK 64-Bit Server VM (17.0.2+8 mixed mode):\n\n"
	for i := range pools {
		dump += fmt.Sprintf("\"pool-%d-thread-1\" #%d prio=5 os_prio=0 tid=0x1 nid=0x1 waiting on condition\n   java.lang.Thread.State: WAITING (parking)\n\n", i, i)
	}
	return dump
}

func jstatLog(oldPercent float64) string {
	log := "  S0     S1     E      O      M     CCS    YGC     YGCT    FGC    FGCT     GCT\n"
	for i := range 6 {
		log += fmt.Sprintf("  0.00   0.00 100.00  %.2f  95.00  90.00     80    1.200    %d   %d.000   40.000\n", oldPercent, 10+i, 20+i)
	}
	return log
}

var mixedEvidence = map[string]struct {
	text string
	want verdict
}{
	"rising":           {gcLog(100, 200, 300, 400, 500, 600, 700, 800), verdict{"heap", "leak", ""}},
	"level":            {gcLog(600, 610, 600, 590, 600, 605, 600, 600), verdict{"none", "none", ""}},
	"warmed up":        {gcLog(100, 500, 600, 600, 610, 600, 600, 600), verdict{"none", "none", ""}},
	"jump":             {gcLog(200, 200, 200, 200, 200, 200, 200, 200, 990, 990, 990, 990), verdict{"heap", "huge-request", ""}},
	"levelled off":     {gcLog(100, 200, 300, 400, 500, 600, 700, 700, 700, 700, 700, 700), verdict{"none", "none", ""}},
	"young, then full": {youngLog(100, 110, 120, 130, 140, 150, 160, 170) + futileFulls(5000, 4), verdict{"heap", "huge-request", ""}},
	"only young":       {youngLog(100, 200, 300, 400, 500, 600, 700, 800), verdict{"none", "none", ""}},
	"soft references":  {futileFulls(9, 3) + "[9.003s][info][gc] GC(3) Pause Full (Allocation Failure) 990M->20M(1024M) 1.000ms\n", verdict{"none", "none", ""}},
	"caught":           {futileFulls(9, 3) + youngLog(990, 100, 100) + heapError, verdict{"heap", "huge-request", "shop.Store.load"}},
	"glued stamp": {"1.0: [Full GC 1.0: [CMS: 1K->1K(9K), 0.1 secs] 200K->100K(1000K), 0.1 secs]\n2000.0: [Full GC 400K->300K(1000K), 0.1 secs]\n" +
		"4000.0: [CMS-concurrent-sweep: 0.1/0.1 secs]4000.1: [Full GC 600K->500K(1000K), 0.1 secs]\n6000.0: [Full GC 800K->700K(1000K), 0.1 secs]\n", verdict{"heap", "leak", ""}},
	"after a level":       {"2026-03-01T10:00:00.123Z ERROR " + classError, verdict{"metaspace", "unknown", ""}},
	"Heroku":              {"2026-03-01T10:00:00.1+00:00 app[web.1]: " + classError, verdict{"metaspace", "unknown", ""}},
	"grep":                {"logs/app.log-12-" + classError, verdict{"metaspace", "unknown", ""}},
	"a search for it":     {"10:00 GET /search?q=java.lang.OutOfMemoryError:+Java+heap+space\n", verdict{"none", "none", ""}},
	"flat JSON keys":      {`{"message":"failed","error.type":"java.lang.OutOfMemoryError","error.message":"Metaspace"}` + "\n", verdict{"metaspace", "unknown", ""}},
	"systemd":             {"shop.service: Failed with result 'oom-kill'.\n", verdict{"container", "unknown", ""}},
	"systemd, of another": {killed("postgres") + "db.service: Failed with result 'oom-kill'.\n", verdict{"none", "none", ""}},
	"OpenJ9's dump":       {`JVMDUMP039I Processing dump event "systhrow", detail "java/lang/OutOfMemoryError"` + "\n", verdict{"unknown", "unknown", ""}},
	"sidecar":             {pod("envoy", "OOMKilled", 137), verdict{"none", "none", ""}},
	"beside a sidecar":    {pod("app", "OOMKilled", 137), verdict{"container", "unknown", ""}},
	"exit on error":       {pod("app", "Error", 3), verdict{"unknown", "unknown", ""}},
	"busy pool":           {strings.Repeat("\"pool-1-thread-7\" #9 tid=0x1 nid=0x1\n\tat shop.Stock.ask(Stock.java:4)\n\n", 90) + threadError, verdict{"threads", "concurrent-requests", "shop.Stock.ask"}},
	"zlib":                {"java.lang.OutOfMemoryError\n\tat java.util.zip.Deflater.init(Native Method)\n\tat shop.Zip.pack(Zip.java:2)\n", verdict{"native", "unknown", "Deflater made in shop.Zip.pack"}},
	"room to spare":       {gcLog(200, 200, 200, 200, 200, 200) + heapError, verdict{"heap", "huge-allocation", "shop.Store.load"}},
	"one buffer":          {bufferError + bufferError, verdict{"heap", "huge-allocation", "shop.Upload.keep"}},
	"all over":            {bufferError + heapError, verdict{"heap", "unknown", ""}},
	"histogram":           {heapError + " num     #instances         #bytes  class name\n   1:  9000  9000000  [B\n   2:  9000  360000  shop.Cart\n   3:  10  240  java.lang.String\n   4:  1  16  a.B\n   5:  1  16  a.C\nTotal 18012 9360272\n", verdict{"heap", "unknown", "shop.Cart"}},
	"pools":               {threadDump(60) + threadError, verdict{"threads", "leak", `"pool-N-thread-N", in 60 pools`}},
	"few pools":           {threadDump(3) + threadError, verdict{"threads", "unknown", "shop.Mail.send"}},
	"only a dump":         {threadDump(60), verdict{"none", "none", ""}},
	"first one counts":    {threadError + heapError, verdict{"threads", "unknown", ""}},
	"killed":              {killed("java"), verdict{"container", "unknown", "process"}},
	"another's kill":      {killed("postgres"), verdict{"none", "none", ""}},
	"no room":             {"Picked up JAVA_TOOL_OPTIONS: -Xmx1g\nmemory.max:1073741824\n" + killed("java"), verdict{"container", "limit-too-low", "-Xmx1g"}},
	"the command line wins": {"root 7 java -server -Xmx1073741824 -jar a.jar\n- name: JAVA_TOOL_OPTIONS\n  value: -Xmx200m\nmemory.max:1073741824\n" + killed("java"),
		verdict{"container", "limit-too-low", "-Xmx1024m"}},
	"room": {"Picked up JAVA_TOOL_OPTIONS: -Xmx512m\nmemory.max:1073741824\n" + killed("java"), verdict{"container", "unknown", ""}},
	"untracked": {"memory.max:1073741824\n" + killed("java") + "Native Memory Tracking:\n\nTotal: reserved=2000000KB, committed=400000KB\n" +
		"-                 Java Heap (reserved=300000KB, committed=300000KB)\n", verdict{"container", "unknown", "does not track"}},
	"no RAM":            {crashHead + "Memory: 4k page, physical 16000000k(90000k free), swap 0k(0k free)\n", verdict{"native", "limit-too-low", "the machine had"}},
	"page file":         {crashHead + "# Java VM: OpenJDK 64-Bit Server VM (25.202-b08 mixed mode windows-amd64 )\nMemory: 4k page, physical 16000000k(900000k free), swap 30000000k(7000k free)\n", verdict{"native", "limit-too-low", "Windows could commit"}},
	"low heap":          {strings.Replace(crashHead, "(mmap) failed to map", "(malloc) failed to allocate", 1) + "heap address: 0x0000000080000000, size: 2048 MB, Compressed Oops mode: 32-bit\n" + roomyMachine, verdict{"native", "limit-too-low", "first 4 GB"}},
	"map count":         {crashHead + "Dynamic libraries:\n" + strings.Repeat("7f00-7f01 rw-p 0 00:00 0\n", 100) + "\n/proc/sys/vm/max_map_count (maximum number of memory map areas): 100\n" + roomyMachine, verdict{"native", "limit-too-low", "100 mappings"}},
	"jstat":             {jstatLog(99.9), verdict{"heap", "unknown", ""}},
	"jstat with room":   {jstatLog(40), verdict{"none", "none", ""}},
	"crash on error":    {"# A fatal error has been detected by the Java Runtime Environment:\n#  fatal error: OutOfMemory encountered: Metaspace\n", verdict{"metaspace", "unknown", ""}},
	"large bitmap":      {"java.lang.OutOfMemoryError: Failed to allocate a 90000012 byte allocation with 16777216 free bytes\n", verdict{"heap", "huge-allocation", "85.8 MiB"}},
	"small object":      {"java.lang.OutOfMemoryError: Failed to allocate a 24 byte allocation with 0 free bytes\n", verdict{"heap", "unknown", ""}},
	"only status 137":   {"Containers:\n  app:\n    Last State:     Terminated\n      Reason:       Error\n      Exit Code:    137\n", verdict{"unknown", "unknown", ""}},
	"generated":         {classError + "\tat javax.xml.bind.JAXBContext.newInstance(JAXBContext.java:1)\n\tat shop.Feed.parse(Feed.java:2)\n", verdict{"metaspace", "leak", "JAXB generates in shop.Feed.parse"}},
	"only loaded":       {classError + "\tat java.net.URLClassLoader.findClass(URLClassLoader.java:1)\n", verdict{"metaspace", "unknown", ""}},
	"redeployed":        {leftBehind + classError, verdict{"metaspace", "leak", "sweeper"}},
	"only a warning":    {leftBehind, verdict{"none", "none", ""}},
	"warned, but heap":  {leftBehind + heapError, verdict{"heap", "unknown", ""}},
	"low direct limit":  {"Picked up JAVA_TOOL_OPTIONS: -XX:MaxDirectMemorySize=10M\n" + directError(10), verdict{"direct", "limit-too-low", ""}},
	"high direct limit": {"Picked up JAVA_TOOL_OPTIONS: -XX:MaxDirectMemorySize=900M\n" + directError(900), verdict{"direct", "unknown", ""}},
	"rlimit":            {crashHead + "rlimit: STACK 8192k, CORE 0k, NPROC 4096, NOFILE 4096, AS 4000000k\n" + roomyMachine, verdict{"native", "limit-too-low", "address space"}},
	"strict commit":     {crashHead + "CommitLimit:  8000000 kB\nCommitted_AS: 7999990 kB\n" + roomyMachine, verdict{"native", "limit-too-low", "commit limit"}},
	"over-committed":    {crashHead + "CommitLimit:  8000000 kB\nCommitted_AS: 19999990 kB\n" + roomyMachine, verdict{"native", "unknown", ""}},
}

func TestEvidenceInEveryWrapping(t *testing.T) {
	prefix := func(p string) func(string) string {
		return func(text string) string { return eachLine(text, func(line string) string { return p + line }) }
	}
	wrappings := map[string]func(string) string{
		"none":     func(text string) string { return text },
		"CRLF":     func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		"CRI":      prefix("2026-03-01T10:00:00.123456789Z stdout F "),
		"journald": prefix("Mar 01 10:00:00 box java[77]: "),
		"compose":  prefix("\x1b[36mshop-1  |\x1b[0m "),
		"CR":       func(text string) string { return strings.ReplaceAll(text, "\n", "\r") },
		"array":    func(text string) string { return `[{"level":"INFO"},{"message":` + quoted(text) + `}]` },
		"indented": func(text string) string {
			return "[\n  {\n    \"message\": " + quoted(text) + ",\n    \"level\": 3\n  }\n]"
		},
		"journal's JSON": func(text string) string {
			return eachLine(text, func(line string) string { return `{"MESSAGE":` + quoted(line) + `,"_CMDLINE":"java -jar shop.jar"}` })
		},
		"docker": func(text string) string {
			return eachLine(text, func(line string) string { return `{"log":` + quoted(line+"\n") + `,"stream":"stdout"}` })
		},
	}
	for name, c := range mixedEvidence {
		for wrapping, wrap := range wrappings {
			got := parse[struct{ Verdict verdict }](t, runWithInput([]byte(wrap(c.text)), "-", "--json")).Verdict
			if got.Area != c.want.Area || got.Kind != c.want.Kind || !strings.Contains(got.Culprit, c.want.Culprit) {
				t.Errorf("%s, wrapped in %s: %+v, want %+v", name, wrapping, got, c.want)
			}
		}
	}
}

func folderWith(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, content := range files {
		os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700)
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestAnEarlierStackOverflowDoesNotHideTheDump(t *testing.T) {
	dir := folderWith(t, map[string]string{"log": "java.lang.StackOverflowError\n\tat shop.A.b(A.java:1)\n" + heapError, "dump": string(newShop("shop.Cart", "worker").file)})
	run(dir).mustSay(t, 0, "Java heap exhausted: a leak", "Earlier  StackOverflowError")
}

func TestTheKilledContainerOfAPod(t *testing.T) {
	const compact = `{"apiVersion":"v1","spec":{"containers":[{"name":"proxy","resources":{"limits":{"memory":"128Mi"}}},` +
		`{"env":[{"name":"JAVA_OPTS","value":"-Xmx2g"}],"name":"app","resources":{"limits":{"memory":"2Gi"},"requests":{"memory":"1Gi"}}}]},` +
		`"status":{"containerStatuses":[{"lastState":{"terminated":{"reason":"OOMKilled"}},"name":"app","restartCount":4},{"name":"proxy"}]}}`
	const yaml = "spec:\n  containers:\n  - name: proxy\n    resources:\n      limits:\n        memory: 128Mi\n" +
		"  - env:\n    - name: JAVA_OPTS\n      value: -Xmx2g\n    name: app\n    resources:\n      limits:\n        memory: 2Gi\n" +
		"status:\n  containerStatuses:\n  - lastState:\n      terminated:\n        reason: OOMKilled\n    name: app\n  - name: proxy\n"
	var indented bytes.Buffer
	json.Indent(&indented, []byte(compact), "", "    ")
	for _, pod := range []string{compact, indented.String(), yaml} {
		runWithInput([]byte(pod), "-").mustSay(t, 0, "may use 2.00 GiB", "-Xmx2g leaves 0 B")
	}
}

func TestARotatedSetIsOneLog(t *testing.T) {
	lines := strings.SplitAfter(mixedEvidence["rising"].text, "\n")
	dir := folderWith(t, map[string]string{"gc.log.1": strings.Join(lines[:3], ""), "gc.log.0": strings.Join(lines[3:6], ""), "gc.log": strings.Join(lines[6:], "")})
	run(dir).mustSay(t, 0, "rose from 100 MiB to 800 MiB", "full in about 22 min")
}

func gzipped(content []byte) []byte {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	w.Write(content)
	w.Close()
	return b.Bytes()
}

func TestArchives(t *testing.T) {
	dump := newShop("shop.Cart", "worker").file
	var tarred, zipped bytes.Buffer
	tarWriter, zipWriter := tar.NewWriter(&tarred), zip.NewWriter(&zipped)
	for name, content := range map[string][]byte{"../logs/app.log": []byte(heapError), "heap.gz": gzipped(dump), "photo": {1, 0, 2}} {
		tarWriter.WriteHeader(&tar.Header{Name: name, Size: int64(len(content))})
		tarWriter.Write(content)
		member, _ := zipWriter.Create(name)
		member.Write(content)
	}
	tarWriter.Close()
	zipWriter.Close()
	encoder, _ := zstd.NewWriter(nil)
	for _, archive := range [][]byte{zipped.Bytes(), tarred.Bytes(), append(gzipped(tarred.Bytes()), make([]byte, 512)...), encoder.EncodeAll(tarred.Bytes(), nil), gzipped(zipped.Bytes())} {
		path := filepath.Join(folderWith(t, map[string]string{"bundle": string(archive)}), "bundle")
		run(path).mustSay(t, 0, "shop.Store.carts", "[app.log:1]", "bundle/photo: it is not a heap dump", "heap paths "+path+" 0x")
		run("heap", "summary", path).mustSay(t, 0, "182 objects")
		runWithInput(archive, "-").mustSay(t, 0, "shop.Store.carts", "[app.log:1]")
	}
}

func TestNothingReadableIsAnError(t *testing.T) {
	nested := []byte(heapError)
	for range 7 {
		nested = gzipped(nested)
	}
	for reason, content := range map[string][]byte{
		"it is empty": nil, "only the error of the command": []byte("Error from server (BadRequest): no previous container\n"), "zip archive is damaged": []byte("PK\x03\x04 and so on"), "gzip header is damaged": {0x1f, 0x8b, 0},
		"more than 6 layers": nested, "longer than 16 MiB": bytes.Repeat([]byte("x"), 20<<20), "RAR archive": []byte("Rar!\x1a\x07"),
	} {
		runWithInput(content, "-").mustSay(t, 1, reason)
	}
}

func TestWhatExplainsAVerdictIsShownWithIt(t *testing.T) {
	const deadlock = "Found one Java-level deadlock:\n\"packer\":\n\"sender\":\n"
	const refused = "[1.0s][warning][os,thread] Failed to start thread - pthread_create failed (EAGAIN) for attributes: stacksize: %dk, guardsize: 0k\n"
	for text, want := range map[string]string{
		threadDump(2) + deadlock + heapError:                                 "1 deadlock, among packer, sender",
		fmt.Sprintf(refused, 1<<20) + threadError:                            "Its stack was to have 1.00 GiB",
		fmt.Sprintf(refused, 1024) + threadError:                             "the limit that it met",
		"max user processes     (-u) 100\n" + threadDump(60) + threadError:   "ulimit -u, which is 100",
		"max user processes     (-u) 90000\n" + threadDump(60) + threadError: "the limit that it met",
		"ERROR LEAK: ByteBuf.release() was not called\n":                     "never released",
		leftBehind: "Tomcat warns of a leak",
		"Exception in thread \"GET /a?token=" + secret + "\" " + heapError:                         `thread "GET ***"`,
		"0.1: [GC\nDesired survivor size 1\n [PSYoungGen: 9K->1K(10K)] 9K->1K(30K), 0.001 secs]\n": "1 pause",
	} {
		runWithInput([]byte(text), "-").mustSay(t, 0, want)
	}
}

func TestATraceWithARecordForEachLine(t *testing.T) {
	record := func(line string) string {
		return "  {\n    \"timestamp\": 1,\n    \"message\": " + quoted(line) + "\n  },"
	}
	runWithInput([]byte(eachLine(mixedEvidence["generated"].text, record)), "-").mustSay(t, 0, "JAXB generates in shop.Feed.parse")
}

func TestInspectListsEachKindInAFile(t *testing.T) {
	text := []byte(mixedEvidence["rising"].text + threadDump(4) + heapError)
	runWithInput(text, "inspect", "-").mustSay(t, 0, "standard input: threads", "pool-N-thread-N", "standard input: gc", "rising", "standard input: log")
	runWithInput([]byte("Exception in thread \"\xd6\xf7\" "+heapError), "-", "--encoding", "gbk").mustSay(t, 0, `thread "主"`)
	run("inspect", "-", "--encoding", "morse").mustSay(t, 2, "no such encoding")
}

func TestDockerInspectOnOneLine(t *testing.T) {
	const report = `[{"Id":"ab","State":{"OOMKilled":%t},"HostConfig":{"Memory":536870912},"Config":{"Env":["JAVA_OPTS=-Xmx512m -Dkey=` + secret + `"]}}]`
	r := runWithInput(fmt.Appendf(nil, report, true), "-")
	if r.mustSay(t, 0, "kernel killed", "-Xmx512m leaves 0 B"); strings.Contains(r.out, secret) {
		t.Errorf("the report shows a property:\n%s", r.out)
	}
	runWithInput(fmt.Appendf(nil, report, false), "-").mustSay(t, 0, "Cannot tell")
}

func FuzzText(f *testing.F) {
	for _, c := range mixedEvidence {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, args := range [][]string{{"-"}, {"inspect", "-"}, {"inspect", "-", "--json"}} {
			if r := runWithInput([]byte(text), args...); r.status > 1 || r.status == 1 && strings.Contains(r.err, "json:") {
				t.Errorf("%v: %+v", args, r)
			}
		}
	})
}
