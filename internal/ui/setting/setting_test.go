package setting_test

import (
	"strings"
	"testing"

	"whyoom/internal/ui/setting"
)

func TestAnAmbiguousSizeIsRefusedWithItsCause(t *testing.T) {
	for text, want := range map[string]string{
		"2,048m":     "a comma can separate thousands or start a fraction; for thousands, write 2048m",
		"1,048,576k": "write 1048576k",
		"1,5g":       "for a fraction, write 1.5g",
		"2.048m":     "this point can separate thousands or start a fraction; for thousands, write 2048m",
		"2 048m":     "such as 512m",
		"2048":       "at least 1.00 MiB",
	} {
		if size, err := setting.Memory(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s is %d, %v", text, size, err)
		}
	}
	for text, want := range map[string]uint64{"2048m": 2 << 30, " 2Gi ": 2 << 30, "1.125g": 1152 << 20, "2.5m": 2560 << 10, "": 0} {
		if size, err := setting.Memory(text); err != nil || size != want {
			t.Errorf("%q is %d, %v", text, size, err)
		}
	}
}

func TestAPastedCommandGivesItsArguments(t *testing.T) {
	for text, want := range map[string]string{
		" -Xmx1g  -Xss1m ":                          "-Xmx1g|-Xss1m",
		"java -Xmx1g -jar a.jar":                    "-Xmx1g|-jar|a.jar",
		"$ exec $JAVA_HOME/bin/java \\\n -Xmx1g A":  "-Xmx1g|A",
		`"C:\Program Files\jdk\java.exe" ^ -Xmx1g`:  "-Xmx1g",
		`-Dhome=/opt/java '-XX:OnError=kill -9 %p'`: "-Dhome=/opt/java|-XX:OnError=kill -9 %p",
		"java Main": "Main",
		"Xmx1g":     "Xmx1g",
		"":          "",
	} {
		if flags, err := setting.FlagsIn(text); err != nil || strings.Join(flags, "|") != want {
			t.Errorf("%q gives %q, %v", text, flags, err)
		}
	}
	for text, want := range map[string]string{"python -Xmx1g": `"python" is not`, "sudo": `"sudo" is not`, `-Da="b -Xmx1g`: "not closed"} {
		if flags, err := setting.FlagsIn(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %q, %v", text, flags, err)
		}
	}
}
