package diagnose

import (
	"slices"
	"strings"

	"whyoom/internal/area"
	"whyoom/internal/words"
)

func (s scene) loggedInClasses() bool {
	return s.loggedIn(area.Metaspace) || s.loggedIn(area.PermGen) || s.loggedIn(area.ClassSpace)
}

const stopWhatIsLeft = "Stop or remove what keeps the loader when the application stops, in a ServletContextListener. " +
	"Until then, restart instead of redeploying. A higher limit only delays the failure."

// redeployed applies when Tomcat warned, before the failure, that a stopped application left something running.
func redeployed(s scene) (Verdict, bool) {
	hints := s.hints.facts
	if !s.loggedInClasses() || hints == nil || hints.Redeploys == 0 {
		return Verdict{}, false
	}
	return s.logged.verdict(Leak, area.Get(s.logged.Area).Name+" exhausted: redeployed applications stay loaded",
		"old class loaders of "+hints.Application+", kept by "+hints.LeftBehind,
		stopWhatIsLeft,
		"Tomcat warned of it at "+words.Plural(hints.Redeploys, "stop")+", from "+place(s.hints.path, hints.RedeployLine)+"."), true
}

// generators are the frames in which libraries make a class at run time, and what to keep instead of making it again.
var generators = []struct{ frame, name, keep string }{
	{"groovy.text.", "Groovy", "each compiled template"},
	{"groovy.lang.GroovyClassLoader.parseClass", "Groovy", "each compiled script"},
	{"cglib.proxy.Enhancer.", "cglib", "each proxy class, and leave the Enhancer's cache on"},
	{"net.bytebuddy.dynamic.", "Byte Buddy", "each generated class"},
	{"javassist.util.proxy.ProxyFactory.", "Javassist", "each proxy class"},
	{"javassist.CtClass.toClass", "Javassist", "each generated class"},
	{"JAXBContext.newInstance", "JAXB", "each JAXBContext"},
	{".xsltc.trax.TemplatesImpl.", "the XSLT compiler", "each Templates object"},
	{"nashorn.internal.runtime.Context.compile", "Nashorn", "each compiled script"},
	{"org.codehaus.janino.", "Janino", "each compiled expression"},
	{"com.googlecode.aviator.", "Aviator", "each compiled expression"},
}

// generatedClasses applies when the failing thread was making a class that is in no jar.
func generatedClasses(s scene) (Verdict, bool) {
	if !s.loggedInClasses() {
		return Verdict{}, false
	}
	for _, g := range generators {
		if slices.ContainsFunc(s.logged.Frames, func(frame string) bool { return strings.Contains(frame, g.frame) }) {
			v := s.logged.verdict(Leak, area.Get(s.logged.Area).Name+" exhausted: generated classes", s.logged.at("classes that "+g.name+" generates"),
				"Keep and reuse "+g.keep+". A higher limit only delays the failure.", "One trace cannot prove that most classes come from here.")
			v.Confidence = Medium
			return v, true
		}
	}
	return Verdict{}, false
}
