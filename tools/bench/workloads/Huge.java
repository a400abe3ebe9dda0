import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;

/**
 * Dumps one structure at the edge of what a JVM allows.
 * Usage: java Huge list|array MILLIONS OUT.hprof
 */
public class Huge {
    static Object held;

    static class Link { Link next; }

    static Object list(int links) {
        Link first = new Link(), last = first;
        for (int i = 1; i < links; i++) last = last.next = new Link();
        return first;
    }

    /** Half the references lead to one object, and the rest to one of a million. */
    static Object array(int references) {
        Object[] all = new Object[references];
        int distinct = 1_000_000;
        for (int i = 0; i < references; i++) {
            all[i] = i < distinct ? new Link() : all[i % 2 == 0 ? 0 : (int) (i * 7919L % distinct)];
        }
        return all;
    }

    public static void main(String[] args) throws Exception {
        int size = Integer.parseInt(args[1]) * 1_000_000;
        held = args[0].equals("list") ? list(size) : array(size);
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(args[2], true);
    }
}
