package lab

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"whyoom/internal/evidence"
	"whyoom/internal/jdk"
)

var (
	notCode     = regexp.MustCompile(`(?s)""".*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|//[^\n]*|/\*.*?\*/`)
	packageName = regexp.MustCompile(`\bpackage\s+([\pL\pN_$.]+)\s*;`)
	structure   = regexp.MustCompile(`[{}]|(\bpublic\s+(?:\w+\s+)*?)?\b(?:class|interface|enum|record)\s+([\pL_$][\pL\pN_$]*)|\bvoid\s+main\s*\(`)
)

// outline returns a source's public top-level type and the one with the main
// method. Either is "" where there is none, as in a file with no class around its methods.
func outline(code string) (public, main string) {
	depth, current := 0, ""
	for _, token := range structure.FindAllStringSubmatch(code, -1) {
		switch {
		case token[0] == "{":
			depth++
		case token[0] == "}":
			depth--
		case token[2] != "" && depth == 0:
			if current = token[2]; token[1] != "" {
				public = current
			}
		case token[2] == "" && depth == 0:
			return "", ""
		case token[2] == "" && depth == 1 && (main == "" || current == public):
			main = current
		}
	}
	return public, main
}

// CompileSource compiles one source file, whatever it is called, and returns the
// flags and the class that run it. Classes that it uses may be in files beside it.
func CompileSource(guard *jdk.Guard, kit jdk.JDK, path string) (args []string, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	source, err := io.ReadAll(evidence.Decoded(file, nil))
	if err != nil {
		return nil, err
	}
	text := strings.ToValidUTF8(string(source), "\uFFFD")
	code := notCode.ReplaceAllString(text, " ")
	public, main := outline(code)
	name := cmp.Or(public, main, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
	main = cmp.Or(main, name)

	root, err := filepath.Abs(filepath.Dir(path))
	if found := packageName.FindStringSubmatch(code); found != nil {
		main, root = found[1]+"."+main, strings.TrimSuffix(root, filepath.FromSlash("/"+strings.ReplaceAll(found[1], ".", "/")))
	}
	folder := filepath.Join(guard.Scratch, "program")
	if err == nil {
		err = os.Mkdir(folder, 0o700)
	}
	if err == nil {
		err = os.WriteFile(filepath.Join(folder, name+".java"), []byte(text), 0o600)
	}
	if err != nil {
		return nil, err
	}
	libraries := libraryPath()
	if err := javac(guard, kit, folder, "-proc:none", "-sourcepath", root, "-cp", folder+libraries, name+".java"); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return []string{"-cp", folder + libraries, main}, nil
}

// libraryPath is CLASSPATH, ready to be appended and for use from any folder.
func libraryPath() (path string) {
	for _, entry := range filepath.SplitList(os.Getenv("CLASSPATH")) {
		if absolute, err := filepath.Abs(entry); err == nil {
			path += string(filepath.ListSeparator) + absolute
		}
	}
	return path
}
