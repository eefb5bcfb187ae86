package dev.mkv.numeric.simulation;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;

/**
 * A sequence of states, each held as its differences from the one before. A step takes one byte in
 * a small chain, and a few however many cells it leaves alone.
 *
 * <p>Numbers are written seven bits to a byte. With one cell a state is the cell's change. With
 * more it is pairs of a cell plus 1 and its change, and then a 0. Every so often a whole state is
 * kept, to read on from.
 */
final class CompressedPath {
  private static final int PAGE_BITS = 14;
  private static final int PAGE = 1 << PAGE_BITS;

  private final int cells;
  private final int spacing;
  private final LongConsumer allocated;
  private final List<byte[]> pages = new ArrayList<>();

  /** The valuation before every {@link #spacing}th state, and then where that state is written. */
  private final List<long[]> marks = new ArrayList<>();

  private final long[] last;
  private byte[] page = new byte[0];
  private int filled;
  private long size;
  private long nextMark;

  /** Creates an empty path, which reports to {@code allocated} the bytes that it takes. */
  CompressedPath(int cells, LongConsumer allocated) {
    this.cells = cells;
    this.allocated = allocated;
    spacing = Math.max(256, 8 * cells);
    last = new long[cells];
  }

  long size() {
    return size;
  }

  /** Adds any state. */
  void add(long[] valuation) {
    open();
    for (int cell = 0; cell < cells; cell++) {
      note(cell, valuation[cell]);
    }
    close();
  }

  /** Adds the state to which a walker has just stepped from the last one. */
  void addStep(Walker walker) {
    long[] valuation = walker.valuation();
    open();
    if (cells == 1) {
      note(0, valuation[0]);
    } else {
      for (int k = 0; k < walker.changes(); k++) {
        note(walker.changed(k), valuation[walker.changed(k)]);
      }
    }
    close();
  }

  /** Adds the last state again. */
  void repeat() {
    open();
    write(0);
  }

  private void open() {
    if (size++ == nextMark) {
      nextMark += spacing;
      allocated.accept(8L * cells + 32);
      long[] mark = Arrays.copyOf(last, cells + 1);
      mark[cells] = (long) pages.size() * PAGE - (page.length - filled);
      marks.add(mark);
    }
  }

  private void note(int cell, long ordinal) {
    long change = ordinal - last[cell];
    last[cell] = ordinal;
    if (cells > 1) {
      if (change == 0) {
        return;
      }
      write(cell + 1L);
    }
    write(change << 1 ^ change >> 63);
  }

  private void close() {
    if (cells != 1) {
      write(0);
    }
  }

  private void write(long number) {
    long rest = number;
    for (; rest >>> 7 != 0; rest >>>= 7) {
      put((byte) (rest | 0x80));
    }
    put((byte) rest);
  }

  private void put(byte bits) {
    if (filled == page.length) {
      allocated.accept(PAGE);
      page = new byte[PAGE];
      pages.add(page);
      filled = 0;
    }
    page[filled++] = bits;
  }

  /** Reads states, fastest in order. One instance serves one thread. */
  final class Reader {
    private final long[] valuation = new long[cells];
    private long position;

    /** The number of states that have been read. */
    private long passed;

    /** The valuation of a state, which the next call overwrites. */
    long[] at(long index) {
      if (index + 1 < passed || index - passed > spacing) {
        long[] mark = marks.get((int) (index / spacing));
        System.arraycopy(mark, 0, valuation, 0, cells);
        position = mark[cells];
        passed = index - index % spacing;
      }
      for (; passed <= index; passed++) {
        if (cells == 1) {
          valuation[0] += change();
        } else {
          for (int cell = (int) read(); cell != 0; cell = (int) read()) {
            valuation[cell - 1] += change();
          }
        }
      }
      return valuation;
    }

    private long change() {
      long folded = read();
      return folded >>> 1 ^ -(folded & 1);
    }

    private long read() {
      long number = 0;
      for (int shift = 0; ; shift += 7) {
        byte bits = pages.get((int) (position >>> PAGE_BITS))[(int) position & (PAGE - 1)];
        position++;
        number |= (bits & 0x7FL) << shift;
        if (bits >= 0) {
          return number;
        }
      }
    }
  }
}
