package diagnose

import (
	"slices"
	"strings"
)

// A generator is a library that makes classes at run time.
type generator struct {
	name string
	keep string // what to keep instead of making it again
	// frames are parts of the frames in which it makes one, and marks parts of the name of such a class or of its loader.
	frames, marks []string
}

var generators = []generator{
	{"Groovy", "each compiled script or template", []string{"groovy.text.", "groovy.lang.GroovyClassLoader.parseClass"}, []string{"groovy.lang.GroovyClassLoader"}},
	{"cglib", "each proxy class, and leave the Enhancer's cache on", []string{"cglib.proxy.Enhancer."}, []string{"CGLIB$$"}},
	{"Byte Buddy", "each generated class", []string{"net.bytebuddy.dynamic."}, []string{"$ByteBuddy$", "net.bytebuddy."}},
	{"Javassist", "each generated class", []string{"javassist.util.proxy.ProxyFactory.", "javassist.CtClass.toClass"}, []string{"_$$_jvst", "_$$_javassist"}},
	{"JAXB", "each JAXBContext", []string{"JAXBContext.newInstance"}, []string{"$JaxbAccessor"}},
	{"the XSLT compiler", "each Templates object", []string{".xsltc.trax.TemplatesImpl."}, []string{"$TransletClassLoader"}},
	{"Nashorn", "each compiled script", []string{"nashorn.internal.runtime.Context.compile"}, []string{"nashorn.internal.scripts."}},
	{"Janino", "each compiled expression", []string{"org.codehaus.janino."}, []string{"org.codehaus.janino."}},
	{"Aviator", "each compiled expression", []string{"com.googlecode.aviator."}, []string{"com.googlecode.aviator."}},
	// One trace through these proves nothing, since every application makes a few.
	{"java.lang.reflect.Proxy", "the loader that each proxy is made in", nil, []string{".$Proxy"}},
	{"reflection", "each Method, Constructor and serializer", nil, []string{"reflect.DelegatingClassLoader"}},
}

// generatorOf returns the first generator that has one of its signs in one of the texts, or nil.
func generatorOf(signs func(generator) []string, texts ...string) *generator {
	for i, g := range generators {
		for _, sign := range signs(g) {
			if slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, sign) }) {
				return &generators[i]
			}
		}
	}
	return nil
}

func generatorIn(frames []string) *generator {
	return generatorOf(func(g generator) []string { return g.frames }, frames...)
}

func generatorNamed(class, loader string) *generator {
	return generatorOf(func(g generator) []string { return g.marks }, class, loader)
}

func (g *generator) fix() string { return "Keep and reuse " + g.keep + "." }
