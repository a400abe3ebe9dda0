import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.*;
import java.lang.management.ManagementFactory;
import java.lang.ref.*;
import java.lang.reflect.Array;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.LockSupport;

/**
 * Builds a heap with far more of one thing than programs usually have, and dumps it.
 * Usage: java -Xmx4g Extremes SHAPE COUNT OUT.hprof
 */
public class Extremes {
    static Object held;

    static class Item { Object next; }

    /** Defines classes with static and instance fields of type Object, and no methods. */
    static class Definer extends ClassLoader {
        Class<?> define(String name, String parent, int statics, int fields) throws IOException {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            DataOutputStream out = new DataOutputStream(bytes);
            out.writeInt(0xCAFEBABE);
            out.writeInt(52);
            out.writeShort(6 + statics + fields);
            for (String text : new String[] {name.replace('.', '/'), parent.replace('.', '/'), "Ljava/lang/Object;"}) {
                out.writeByte(1);
                out.writeUTF(text);
            }
            out.write(new byte[] {7, 0, 1, 7, 0, 2});
            for (int i = 0; i < statics + fields; i++) {
                out.writeByte(1);
                out.writeUTF("f" + i);
            }
            for (int value : new int[] {0x21, 4, 5, 0, statics + fields}) out.writeShort(value);
            for (int i = 0; i < statics + fields; i++) {
                for (int value : new int[] {i < statics ? 9 : 1, 6 + i, 3, 0}) out.writeShort(value);
            }
            out.writeInt(0);
            return defineClass(name, bytes.toByteArray(), 0, bytes.size());
        }

        /** Returns an instance of a new class, with every other field of both set. */
        Object filled(String name, int statics, int fields) throws Exception {
            return fill(define(name, "java.lang.Object", statics, fields));
        }
    }

    static Object fill(Class<?> type) throws Exception {
        java.lang.reflect.Field unsafe = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        unsafe.setAccessible(true);
        Object instance = ((sun.misc.Unsafe) unsafe.get(null)).allocateInstance(type);
        java.lang.reflect.Field[] fields = type.getDeclaredFields();
        for (int i = 0; i < fields.length; i += 2) fields[i].set(instance, new ArrayList<>(List.of(new byte[40])));
        return instance;
    }

    /** Classes of one loader, each with a static field and an instance. */
    static Object classes(int count) throws Exception {
        Definer loader = new Definer();
        List<Object> instances = new ArrayList<>();
        for (int i = 0; i < count; i++) instances.add(loader.filled("made.p" + i / 10 + ".Type" + i, 2, 2));
        return instances;
    }

    /** Loaders that each define the same two classes. */
    static Object loaders(int count) throws Exception {
        List<Object> instances = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            Definer loader = new Definer();
            instances.add(loader.filled("made.Script", 2, 2));
            instances.add(loader.filled("made.Binding", 0, 2));
        }
        return instances;
    }

    /** A class with that many static fields, and instances with as many fields. */
    static Object wide(int count) throws Exception {
        Definer loader = new Definer();
        Class<?> row = loader.define("made.Row", "java.lang.Object", 0, count);
        List<Object> instances = new ArrayList<>(List.of(loader.filled("made.Constants", count, 0)));
        for (int i = 0; i < 10; i++) instances.add(fill(row));
        return instances;
    }

    /** Each class extends the one before. */
    static Object heirs(int count) throws Exception {
        Definer loader = new Definer();
        List<Object> instances = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            Class<?> heir = loader.define("made.Heir" + i, i == 0 ? "java.lang.Object" : "made.Heir" + (i - 1), 0, 2);
            for (int j = 0; j < 20; j++) instances.add(fill(heir));
        }
        return instances;
    }

    /** Arrays that all differ in class or in length. A million lengths of one class would take 500 GB. */
    static Object lengths(int count) throws Exception {
        Definer loader = new Definer();
        List<Object> arrays = new ArrayList<>();
        for (int i = 0; i < count / 50; i++) arrays.add(new byte[i / 2]);
        for (int i = 0; i < count / 50; i++) {
            Class<?> element = loader.define("made.Element" + i, "java.lang.Object", 0, 0);
            for (int length = 0; length < 50; length++) arrays.add(Array.newInstance(element, length));
        }
        return arrays;
    }

    static final ThreadLocal<Object> CONTEXT = new ThreadLocal<>();

    /** Parks at the end of that many calls, each with locals of its own. */
    static int descend(int calls, CountDownLatch parked) {
        Object a = new Item(), b = new Item(), c = new byte[16], d = new ArrayList<>();
        if (calls > 1) return descend(calls - 1, parked) + Objects.hash(a, b, c, d);
        CONTEXT.set(new byte[100]);
        parked.countDown();
        while (held != a) LockSupport.park();
        return Objects.hash(a, b, c, d);
    }

    static Object park(int threads, int calls, ThreadFactory factory) throws InterruptedException {
        CountDownLatch parked = new CountDownLatch(threads);
        for (int i = 0; i < threads; i++) {
            Thread thread = factory.newThread(() -> descend(calls, parked));
            thread.setName("worker-" + i);
            thread.setDaemon(true);
            thread.start();
        }
        parked.await();
        return null;
    }

    static ThreadFactory withStack(long bytes) { return task -> new Thread(null, task, "", bytes); }

    static Object platform(int count) throws InterruptedException { return park(count, 3, withStack(160 << 10)); }

    static Object virtual(int count) throws Exception {
        Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
        return park(count, 3, (ThreadFactory) Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder));
    }

    /** One stack of that many frames. */
    static Object deep(int count) throws InterruptedException { return park(1, count, withStack(1 << 30)); }

    /** That many locals, in 200 threads. */
    static Object locals(int count) throws InterruptedException { return park(200, count / 200 / 4, withStack(16 << 20)); }

    static Object string(int count) { return "0123456789".repeat(count / 10); }

    /** Weak references to live objects: half in a list, and half as a WeakHashMap's entries. */
    static Object weak(int count) {
        List<Object> all = new ArrayList<>();
        Map<Object, Object> byKey = new WeakHashMap<>();
        for (int i = 0; i < count / 2; i++) {
            Item item = new Item();
            all.add(item);
            all.add(new WeakReference<>(item));
            byKey.put(item, "");
        }
        return List.of(all, byKey);
    }

    /** A chain in which only a soft reference leads to the next link. */
    static Object soft(int count) {
        Item head = new Item();
        for (int i = 0; i < count; i++) {
            Item before = new Item();
            before.next = new SoftReference<>(head);
            head = before;
        }
        return head;
    }

    /** Each collection is in the next. */
    static Object nested(int count) {
        Object inner = "";
        for (int i = 0; i < count; i++) {
            inner = i % 3 == 0 ? new HashMap<>(Map.of("", inner)) : Collections.synchronizedCollection(new ArrayList<>(List.of(inner)));
        }
        return inner;
    }

    /** Queues that keep no size, so that their nodes must be counted. */
    static Object queues(int count) {
        List<Object> queues = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            Queue<Object> queue = new ConcurrentLinkedQueue<>();
            for (int j = 0; j < 100; j++) queue.add(new Item());
            queues.add(queue);
        }
        return queues;
    }

    /** An array that is half null, whose elements all refer to one object and share theirs with a second array. */
    static Object hub(int count) {
        Object hub = new Object();
        Object[] sparse = new Object[2 * count], dense = new Object[count / 2];
        for (int i = 0; i < count; i++) {
            Item item = new Item();
            item.next = hub;
            sparse[2 * i] = dense[i / 2] = item;
        }
        return new Object[] {sparse, dense};
    }

    public static void main(String[] args) throws Exception {
        held = Extremes.class.getDeclaredMethod(args[0], int.class).invoke(null, Integer.parseInt(args[1]));
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(args[2], true);
    }
}
