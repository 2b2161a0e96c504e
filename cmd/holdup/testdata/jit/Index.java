import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;

/** One thread rebuilds under a lock, which another waits for. Usage: java Index monitor|reentrant */
public class Index {
  static final ReentrantLock lock = new ReentrantLock();
  static final CountDownLatch taken = new CountDownLatch(1);
  static volatile long result;

  static void rebuild() {
    taken.countDown();
    long sum = 1;
    for (int i = 0; i < 200_000_000; i++) sum = sum * 31 + (sum >> 7);
    result = sum;
  }

  static void locked(boolean monitor, Runnable work) {
    if (monitor) {
      synchronized (Index.class) { work.run(); }
    } else {
      lock.lock();
      work.run();
      lock.unlock();
    }
  }

  public static void main(String[] arguments) throws InterruptedException {
    boolean monitor = arguments[0].equals("monitor");
    new Thread(() -> locked(monitor, Index::rebuild)).start();
    taken.await();
    locked(monitor, () -> {});
  }
}
