import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.cache.CacheBuilder;
import java.util.Map;

/** Fills a library's cache past its maximum. The arguments are the library, and that maximum in MiB. */
public class Caches {
    static final int VALUE_KIB = 16;
    static Map<Integer, byte[]> cache;

    public static void main(String[] args) {
        int kibibytes = Integer.parseInt(args[1]) * 1024;
        if (args[0].equals("caffeine")) {
            cache = Caffeine.newBuilder().executor(Runnable::run).maximumSize(kibibytes / VALUE_KIB)
                .<Integer, byte[]>build().asMap();
        } else {
            cache = CacheBuilder.newBuilder().maximumWeight(kibibytes)
                .weigher((Integer key, byte[] value) -> VALUE_KIB).build().asMap();
        }
        for (int key = 0; key < 2 * kibibytes / VALUE_KIB; key++) {
            cache.put(key, new byte[VALUE_KIB * 1024]);
        }
    }
}
