import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.*;
import java.util.concurrent.*;

/**
 * Builds a heap of a shape that is hard on a dominator algorithm or its memory, and dumps it.
 * Usage: java -Xmx4g Awkward SHAPE MILLIONS_OF_OBJECTS OUT.hprof
 */
public class Awkward {
    static Object held;
    static final Random RANDOM = new Random(1);

    static class Node { Node a, b, c; }
    static class Event { long time; String source; }

    /** A queue whose elements are also in a map. */
    static Object ladder(int objects) {
        Queue<Event> queue = new ConcurrentLinkedQueue<>();
        Map<Integer, Event> byId = new HashMap<>();
        for (int i = 0; i < objects / 4; i++) {
            Event event = new Event();
            queue.add(event);
            byId.put(i, event);
        }
        return new Object[] {queue, byId};
    }

    /** Every object is shared, and every reference is a cache miss. */
    static Object tangle(int objects) {
        Node[] nodes = nodes(objects);
        for (Node node : nodes) {
            node.a = nodes[RANDOM.nextInt(objects)];
            node.b = nodes[RANDOM.nextInt(objects)];
        }
        return nodes[0];
    }

    /** Fifty references for each object. */
    static Object dense(int objects) {
        Object[][] rows = new Object[objects / 10][50];
        for (Object[] row : rows) {
            for (int i = 0; i < row.length; i++) row[i] = rows[RANDOM.nextInt(rows.length)];
        }
        return rows;
    }

    /** A binary tree with parent links. */
    static Object tree(int objects) {
        Node[] nodes = nodes(objects);
        for (int i = 1; i < objects; i++) {
            Node parent = nodes[i].c = nodes[(i - 1) / 2];
            if (i % 2 == 1) parent.a = nodes[i]; else parent.b = nodes[i];
        }
        return nodes[0];
    }

    /** One array of everything. */
    static Object flat(int objects) {
        return nodes(objects);
    }

    /** Two thousand threads, each with a list of its own. */
    static Object threads(int objects) throws InterruptedException {
        int count = 2000;
        CountDownLatch filled = new CountDownLatch(count);
        for (int t = 0; t < count; t++) {
            Thread thread = new Thread(null, () -> work(objects / count / 3, filled), "worker-" + t, 256 << 10);
            thread.setDaemon(true);
            thread.start();
        }
        filled.await();
        return null;
    }

    static void work(int events, CountDownLatch filled) {
        List<Event> batch = new ArrayList<>();
        for (int i = 0; i < events; i++) {
            Event event = new Event();
            event.source = "source-" + i;
            batch.add(event);
        }
        filled.countDown();
        while (!batch.isEmpty()) java.util.concurrent.locks.LockSupport.park();
    }

    static Node[] nodes(int count) {
        Node[] nodes = new Node[count];
        for (int i = 0; i < count; i++) nodes[i] = new Node();
        return nodes;
    }

    public static void main(String[] args) throws Exception {
        int objects = (int) (Double.parseDouble(args[1]) * 1_000_000);
        held = Awkward.class.getDeclaredMethod(args[0], int.class).invoke(null, objects);
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(args[2], true);
    }
}
