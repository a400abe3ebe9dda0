import java.io.*;
import java.time.Instant;
import java.util.*;

/** Logs KIND MEGABYTES FILE writes a log or a report, or makes garbage until the JVM's own GC log is that long. */
public class Logs {
    static Object[] recent = new Object[2000];

    /** Texts that are repeated. %1$d counts up, and %2$s is a time. */
    static final Map<String, String> FORMS = Map.of(
        "spring", "%2$s  INFO 1 --- [shop] [nio-8080-exec-7] o.s.web.servlet.DispatcherServlet        : Completed 200 OK for order %1$d%n",
        "json", "{\"@timestamp\":\"%2$s\",\"level\":\"INFO\",\"logger_name\":\"com.example.Orders\",\"message\":\"Order %1$d was paid\"}%n",
        "gradle", "> Task :module%1$d:compileJava UP-TO-DATE%nSkipping task ':module%1$d:jar' as it is up-to-date.%nResolve mutations for :module%1$d:classes started.%n",
        "csv", "%2$s,\"INFO [http-nio-8080-exec-7] com.example.shop.OrderService - Started request for customer %1$d\"%n",
        "threads", "\"pool-%1$d-thread-1\" #%1$d prio=5 os_prio=0 tid=0x%1$x nid=%1$d waiting on condition%n   java.lang.Thread.State: WAITING (parking)%n"
            + "\tat java.util.concurrent.ThreadPoolExecutor.getTask(java.base@21.0.4/ThreadPoolExecutor.java:1070)%n".repeat(14) + "%n");

    static void repeat(String kind, long size, File file) throws IOException {
        try (PrintWriter log = new PrintWriter(file)) {
            if (kind.equals("csv")) log.println("timestamp,message");
            for (long i = 0; i % 1000 != 0 || file.length() < size; i++) log.printf(FORMS.get(kind), i, Instant.ofEpochMilli(1_700_000_000_000L + i * 7));
            new OutOfMemoryError("Java heap space").printStackTrace(log);
        }
    }

    public static void main(String[] args) throws IOException {
        long size = Long.parseLong(args[1]) * 1_000_000;
        File file = new File(args[2]);
        if (args[0].equals("gc")) {
            while (file.length() < size) for (int i = 0; i < 100_000; i++) recent[i % recent.length] = new byte[200];
            return;
        }
        if (FORMS.containsKey(args[0])) {
            repeat(args[0], size, file);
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
