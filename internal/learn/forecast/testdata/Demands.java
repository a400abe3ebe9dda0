import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** A service with 6 MiB of lasting data, and one more demand. The arguments are its kind and its size in MiB. */
public class Demands {
    static final int KIB_IN_MIB = 1024;
    static final List<Object> LASTING = new ArrayList<>();
    static final List<Object> KEPT = new ArrayList<>();
    static BlockingQueue<Object> queue;
    static volatile Object sink;

    public static void main(String[] args) throws Exception {
        int size = Integer.parseInt(args[1]);
        fill(LASTING, 6 * KIB_IN_MIB);
        switch (args[0]) {
            case "leak": // of that size in each second
                while (true) {
                    serve(10);
                    fill(KEPT, size * KIB_IN_MIB / 100);
                }
            case "cache":
                for (int i = 0; i < 16; i++) {
                    serve(10);
                    fill(KEPT, size * KIB_IN_MIB / 16);
                }
                serve(2500);
                break;
            case "queue":
                queue = new LinkedBlockingQueue<>(size * KIB_IN_MIB);
                while (queue.offer(kibibyte())) {
                    if (queue.size() % 256 == 0) {
                        serve(10);
                    }
                }
                serve(300);
                break;
            case "surge":
                serve(1500);
                report(size);
                break;
            case "array":
                serve(1500);
                sink = new byte[size << 20];
                break;
            case "direct":
                serve(1000);
                for (int i = 0; i < size; i++) {
                    KEPT.add(ByteBuffer.allocateDirect(1 << 20));
                }
                break;
            default:
                throw new IllegalArgumentException(args[0]);
        }
    }

    static void report(int size) {
        List<Object> rows = new ArrayList<>();
        fill(rows, size * KIB_IN_MIB);
        sink = rows.size();
    }

    static Object kibibyte() {
        return new byte[1024 - 16];
    }

    static void fill(List<Object> list, int kibibytes) {
        for (int i = 0; i < kibibytes; i++) {
            list.add(kibibyte());
        }
    }

    /** Makes garbage for about that time. */
    static void serve(int millis) throws InterruptedException {
        for (int tick = 0; tick < millis / 10; tick++) {
            for (int i = 0; i < 1000; i++) {
                sink = kibibyte();
            }
            Thread.sleep(10);
        }
    }
}
