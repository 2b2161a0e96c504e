public class Indexer {
  private long digest = 1;

  private void mix(int rounds) {
    long value = digest;
    for (int round = 0; round < rounds; round++) {
      value = (value ^ value >>> 29) * 0x9E3779B97F4A7C15L + round;
    }
    digest = value;
  }

  synchronized void rebuildIndex() {
    mix(8_000_000);
  }

  public static void main(String[] arguments) {
    Indexer shared = new Indexer();
    for (int number = 1; number <= 2; number++) {
      Indexer parser = new Indexer();
      Indexer index = arguments[0].equals("slow") ? shared : new Indexer();
      Runnable work = () -> {
        for (int request = 0; request < 50; request++) {
          parser.mix(1_000_000);
          index.rebuildIndex();
        }
      };
      new Thread(work, "indexer-" + number).start();
    }
  }
}
