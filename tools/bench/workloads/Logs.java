import java.io.*;
import java.time.Instant;
import java.util.*;

/** Logs KIND MEGABYTES FILE writes an application's log, or makes garbage until the JVM's own GC log is that long. */
public class Logs {
    static Object[] recent = new Object[2000];

    public static void main(String[] args) throws IOException {
        long size = Long.parseLong(args[1]) * 1_000_000;
        File file = new File(args[2]);
        if (args[0].equals("gc")) {
            while (file.length() < size) for (int i = 0; i < 100_000; i++) recent[i % recent.length] = new byte[200];
            return;
        }
        Random random = new Random(1);
        String[] levels = {"INFO ", "INFO ", "DEBUG", "WARN "};
        String[] messages = {"Started request for customer", "Cache miss, loading from the database: key", "Total of the order is", "Closed connection, memory in use"};
        try (PrintWriter log = new PrintWriter(file)) {
            for (long line = 0; line % 10_000 != 0 || file.length() < size; line++) {
                log.println(Instant.ofEpochMilli(1_700_000_000_000L + line * 7) + " " + levels[random.nextInt(4)] + " [http-nio-8080-exec-" + random.nextInt(200)
                        + "] com.example.shop.OrderService - " + messages[random.nextInt(4)] + " " + new UUID(random.nextLong(), line));
                if (line % 50 == 0) new IllegalStateException("no stock", new IOException("timed out")).printStackTrace(log);
            }
            new OutOfMemoryError("Java heap space").printStackTrace(log);
        }
    }
}
