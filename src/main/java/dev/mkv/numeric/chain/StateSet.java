package dev.mkv.numeric.chain;

import dev.mkv.base.Failure;
import dev.mkv.base.MemoryLimit;
import dev.mkv.base.Monitor;
import dev.mkv.base.Parallel;
import dev.mkv.base.Words;
import dev.mkv.numeric.real.CorrectDigits;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** States numbered in their order: a whole box, which takes no memory, or a listed part of one. */
public final class StateSet {
  /** The most states that can be numbered. */
  public static final int MAX_STATES = 1 << 29;

  /** The largest box that is searched for the states that meet a condition. */
  public static final double MAX_SEARCHED = 1e10;

  /** The least that a state costs once its chain is built and solved. */
  private static final int BYTES_PER_STATE = 56;

  static final String TOO_LARGE =
      "use smaller parameters, drop impossible states with `where` or `reachable from`, or allow"
          + " more memory with MKV_JAVA_OPTS=-Xmx...";

  private static final int BLOCK = 1 << 14;

  /** Receives the states of a block in order. The valuation's array is reused between calls. */
  public interface Visitor {
    void visit(int index, long[] valuation);
  }

  private final StatePacking packing;
  private final @Nullable StateIndex listed;
  private final int size;

  private StateSet(StatePacking packing, @Nullable StateIndex listed, int size) {
    this.packing = packing;
    this.listed = listed;
    this.size = size;
  }

  public static StateSet box(StatePacking packing) {
    if (packing.boxSize() > MAX_STATES) {
      checkSize(packing.boxSize(), 1, count(packing.boxSize()));
    }
    return new StateSet(packing, null, (int) packing.boxSize());
  }

  /** The states of a box that meet a condition. {@code tests} makes one test for each thread. */
  public static StateSet where(
      StatePacking packing, Supplier<Predicate<long[]>> tests, boolean parallel, Monitor monitor) {
    if (packing.boxSize() > MAX_SEARCHED) {
      throw new Failure(
          "`where` would have to try "
              + count(packing.boxSize())
              + " combinations, and the limit is "
              + count(MAX_SEARCHED),
          "add `reachable from START`, which tries only what the rules reach");
    }
    monitor.spending(packing.boxSize() * packing.cells());
    long box = (long) packing.boxSize();
    long[][] kept = new long[(int) ((box + BLOCK - 1) / BLOCK)][];
    var found = new AtomicLong();
    Parallel.withWorkers(
        kept.length,
        parallel,
        () -> {
          Predicate<long[]> test = tests.get();
          long[] valuation = new long[packing.cells()];
          long[] codes = new long[BLOCK];
          return block -> {
            monitor.progress("listing states", (double) block / kept.length);
            long first = (long) block * BLOCK;
            packing.unpack(new long[] {first}, 0, valuation);
            int count = 0;
            for (long code = first; code < Math.min(box, first + BLOCK); code++) {
              codes[count] = code;
              count += test.test(valuation) ? 1 : 0;
              packing.advance(valuation);
            }
            kept[block] = Arrays.copyOf(codes, count);
            long total = found.addAndGet(count);
            monitor.listing(total);
            checkSize((double) total, 1, "more than " + Words.grouped(total));
          };
        });
    var table = new StateIndex(packing);
    for (long[] codes : kept) {
      for (int k = 0; k < codes.length; k++) {
        table.add(codes, k);
      }
    }
    return new StateSet(packing, table, table.size());
  }

  /** The states with these valuations. */
  public static StateSet of(StatePacking packing, List<long[]> states) {
    return gathered(packing, states::forEach);
  }

  /**
   * The states that {@code source} hands over, in any order. It may reuse the valuation's array.
   */
  public static StateSet gathered(StatePacking packing, Consumer<Consumer<long[]>> source) {
    var table = new StateIndex(packing);
    source.accept(valuation -> table.add(packing.pack(valuation), 0));
    return of(packing, table);
  }

  static StateSet of(StatePacking packing, StateIndex table) {
    table.sort();
    return ofSorted(packing, table);
  }

  static StateSet ofSorted(StatePacking packing, StateIndex table) {
    return new StateSet(packing, table.size() == packing.boxSize() ? null : table, table.size());
  }

  /** Refuses a number of states that cannot be built. {@code count} is that number in words. */
  public static void checkSize(double states, int words, String count) {
    if (states > MAX_STATES) {
      throw new Failure(
          "this chain has "
              + count
              + " states, and at most "
              + Words.grouped(MAX_STATES)
              + " can be listed",
          TOO_LARGE);
    }
    MemoryLimit.require(
        states * (BYTES_PER_STATE + 8.0 * words), "a chain of " + count + " states", TOO_LARGE);
  }

  public static String count(double states) {
    return states < 1e15
        ? Words.grouped((long) states)
        : Double.isInfinite(states) ? "over 1e308" : CorrectDigits.of(states);
  }

  public StatePacking packing() {
    return packing;
  }

  public int size() {
    return size;
  }

  public long[] valuation(int index) {
    long[] valuation = new long[packing.cells()];
    if (listed == null) {
      packing.unpack(new long[] {index}, 0, valuation);
    } else {
      packing.unpack(listed.codes(), index * packing.words(), valuation);
    }
    return valuation;
  }

  /** The number of a state of the box, or -1 if it is not in this set. */
  public int indexOf(long[] valuation) {
    return indexOf(packing.pack(valuation), 0);
  }

  /** How many of its states come before a state of the box. */
  public int countBefore(long[] valuation) {
    int low = 0;
    for (int high = size; low < high; ) {
      int middle = (low + high) >>> 1;
      if (Arrays.compare(valuation(middle), valuation) < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  int indexOf(long[] codes, int offset) {
    return listed == null ? (int) codes[offset] : listed.find(codes, offset);
  }

  /** Visits the states from {@code from} up to but not including {@code to}. */
  void visit(int from, int to, Visitor visitor) {
    long[] valuation = valuation(from);
    for (int index = from; index < to; index++) {
      if (listed != null) {
        packing.unpack(listed.codes(), index * packing.words(), valuation);
      }
      visitor.visit(index, valuation);
      packing.advance(valuation);
    }
  }

  /** Visits every state. Each thread has its own visitor, and its own runs of 64 states. */
  public void visitAll(Supplier<Visitor> visitors, boolean parallel, Monitor monitor) {
    int block = BLOCK / 4;
    int blocks = (size + block - 1) / block;
    Parallel.withWorkers(
        blocks,
        parallel,
        () -> {
          Visitor visitor = visitors.get();
          return k -> {
            monitor.progress("going through the states", (double) k / blocks);
            visit(k * block, Math.min(size, (k + 1) * block), visitor);
          };
        });
  }
}
