package hprof

// ModifiedUTF8 decodes text in the JVM's variant of UTF-8, which class files share with dumps.
func ModifiedUTF8(b []byte) string { return decodeModifiedUTF8(b) }
