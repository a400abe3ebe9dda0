package explorer

import (
	"fmt"
	"testing"
)

// surgeLog is level at 100 MiB, and then fills its heap within a second.
func surgeLog() string {
	const line = "[%.3fs][info][gc] GC(%d) Pause Full (Allocation Failure) %dM->%dM(495M) 9.000ms\n"
	log := "[0.004s][info][gc] Using Serial\n[0.004s][info][gc,init] Heap Max Capacity: 512M\n"
	for i := range 60 {
		log += fmt.Sprintf(line, 10*float64(i+1), i, 300, 100)
	}
	for i := range 4 {
		log += fmt.Sprintf(line, 601+0.01*float64(i), 60+i, 495, 494)
	}
	return log + "Exception in thread \"main\" java.lang.OutOfMemoryError: Java heap space\n"
}

func TestBrowserForecastsASurgeOnlyAsFarAsItWasSeen(t *testing.T) {
	p := openTab(t, serve(t, evidenceOf(t, "", surgeLog())).URL())
	p.visit("flags", "")
	p.see(simulation+" .callout.danger", "out of memory (heap)")
	p.fill(flagsField, "-Xmx1g -XX:+UseSerialGC")
	p.see(simulation+" .callout.warning", "cannot tell, since the failure cut a surge short")
	p.see(simulation, "in a much larger heap")
	p.until(`!document.querySelector("main .callout.good") && !document.querySelector(%s)`, simulation+" :is(canvas, svg)")
}
