import static java.lang.foreign.ValueLayout.*;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;
import java.lang.management.ManagementFactory;

/**
 * Makes JNI global references to byte arrays, as a native library with a leak does, and dumps the heap.
 * Usage, from JDK 22: java -Xmx4g Globals leak COUNT OUT.hprof
 */
public class Globals {
    // Places in the function tables of the JNI specification.
    static final int GET_ENV = 6, NEW_GLOBAL_REF = 21, DELETE_LOCAL_REF = 23, NEW_BYTE_ARRAY = 176;
    static final int JNI_VERSION = 0x10008;

    static MemorySegment pointerAt(MemorySegment table, int index) {
        return table.reinterpret((index + 1) * ADDRESS.byteSize()).getAtIndex(ADDRESS, index);
    }

    static MethodHandle function(MemorySegment owner, int index, FunctionDescriptor type) {
        return Linker.nativeLinker().downcallHandle(pointerAt(pointerAt(owner, 0), index), type).bindTo(owner);
    }

    public static void main(String[] args) throws Throwable {
        MemorySegment out = Arena.global().allocate(ADDRESS);
        MemorySegment getVMs = SymbolLookup.libraryLookup(System.mapLibraryName("jvm"), Arena.global()).findOrThrow("JNI_GetCreatedJavaVMs");
        Linker.nativeLinker().downcallHandle(getVMs, FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_INT, ADDRESS)).invoke(out, 1, MemorySegment.NULL);
        function(pointerAt(out, 0), GET_ENV, FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, JAVA_INT)).invoke(out, JNI_VERSION);
        MemorySegment env = pointerAt(out, 0);
        MethodHandle newArray = function(env, NEW_BYTE_ARRAY, FunctionDescriptor.of(JAVA_LONG, ADDRESS, JAVA_INT));
        MethodHandle keep = function(env, NEW_GLOBAL_REF, FunctionDescriptor.of(JAVA_LONG, ADDRESS, JAVA_LONG));
        MethodHandle drop = function(env, DELETE_LOCAL_REF, FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG));
        for (int i = Integer.parseInt(args[1]); i > 0; i--) {
            long array = (long) newArray.invoke(24);
            keep.invoke(array);
            drop.invoke(array);
        }
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(args[2], true);
    }
}
