import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A shop that keeps its orders, while it makes far more garbage of the same class elsewhere. */
public class Shop {
    static final Map<Integer, byte[]> orders = new HashMap<>();
    static volatile Object scratch;

    static void accept(int id) {
        orders.put(id, new byte[2000]);
    }

    static final class Pages {
        static void render() {
            for (int i = 0; i < 10; i++) {
                scratch = new byte[2000];
            }
        }
    }

    static void serve(int requests, int kept) {
        for (int id = 0; id < requests; id++) {
            accept(id);
            Pages.render();
            orders.remove(id - kept);
        }
    }

    public static void main(String[] args) throws Exception {
        final int all = Integer.MAX_VALUE, half = (int) (Runtime.getRuntime().maxMemory() / 2 / 2100);
        switch (args[0]) {
            case "fail":
                serve(half, all);
                scratch = new byte[2100 * half]; // so that no other thread can be the one that fails
                break;
            case "steady":
                serve(10 * half, 100);
                break;
            case "grow":
                serve(half, all);
                System.gc();
                System.out.println("ready");
                System.in.read();
                break;
            case "halt":
                Runtime.getRuntime().halt(0);
                break;
            case "direct":
                for (List<ByteBuffer> buffers = new ArrayList<>(); ; ) {
                    buffers.add(ByteBuffer.allocateDirect(1 << 20));
                }
            default:
                List<Object> proxies = new ArrayList<>();
                try {
                    while (true) {
                        proxies.add(java.lang.reflect.Proxy.newProxyInstance(new ClassLoader() {}, new Class<?>[] {Runnable.class}, (p, m, a) -> null));
                    }
                } catch (Throwable full) {
                    proxies.clear(); // so that the recording can be written
                }
        }
    }
}
