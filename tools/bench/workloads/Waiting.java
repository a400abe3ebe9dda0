/** Makes a little garbage until its input ends. */
public class Waiting {
    static volatile byte[] garbage;

    public static void main(String[] args) throws Exception {
        Thread worker = new Thread(() -> {
            for (;; java.util.concurrent.locks.LockSupport.parkNanos(100_000_000)) garbage = new byte[100_000];
        });
        worker.setDaemon(true);
        worker.start();
        System.out.println("ready");
        System.in.read();
    }
}
