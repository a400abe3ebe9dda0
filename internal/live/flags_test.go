package live

import (
	"fmt"
	"strings"
	"testing"
)

func TestMainIn(t *testing.T) {
	for command, want := range map[string]string{
		"/usr/bin/java -Xmx1g -cp a:b shop.Main --password x": "shop.Main",
		`C:\jdk\javaw.exe -jar shop.jar x`:                    "shop.jar",
		"java --add-opens a/b=c -m shop/shop.Main":            "shop/shop.Main",
		"java @options secret":                                "",
		"jsvc -user x shop.Main":                              "",
	} {
		if got := mainIn(strings.Fields(command)); got != want {
			t.Errorf("%s runs %q, want %q", command, got, want)
		}
	}
}

func TestGCLogPatterns(t *testing.T) {
	flags := []string{"-Xloggc:/a/gc-%p.log", "-Xlog:gc*,safepoint:file=b.log:time:filecount=3", `-Xlog:gc:"c:d.log"`, `-Xlog:gc:file=C:\e.log`,
		"-Xlog:gc", "-Xlog:gc:stdout:time", "-Xlog:gc::time", "-Xlog:class+load:file=f.log"}
	if got, want := fmt.Sprint(gcLogPatterns(flags)), `[/a/gc-*.log b.log c:d.log C:\e.log]`; got != want {
		t.Errorf("the logs are %s, want %s", got, want)
	}
}
