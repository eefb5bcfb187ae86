package dev.mkv.base;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The most recently used of some things, as many as fit in a number and in a share of the heap. */
public final class LruCache<T> {
  private record Kept<T>(T item, double bytes) {}

  private final List<Kept<T>> latestFirst = new ArrayList<>();
  private final int capacity;
  private final double room;

  public LruCache(int capacity) {
    this(capacity, 1);
  }

  public LruCache(int capacity, double shareOfMemory) {
    this.capacity = capacity;
    room = shareOfMemory * MemoryLimit.limit();
  }

  /** The latest thing that passes a test, which counts as a use of it; or null. */
  public @Nullable T find(Predicate<T> wanted) {
    for (int k = 0; k < latestFirst.size(); k++) {
      if (wanted.test(latestFirst.get(k).item)) {
        latestFirst.add(0, latestFirst.remove(k));
        return latestFirst.get(0).item;
      }
    }
    return null;
  }

  /** Keeps a thing, however large, and forgets the older ones that no longer fit. */
  public void add(T item, double bytes) {
    latestFirst.add(0, new Kept<>(item, bytes));
    int count = 1;
    for (double used = bytes; count < Math.min(capacity, latestFirst.size()); count++) {
      used += latestFirst.get(count).bytes;
      if (used > room) {
        break;
      }
    }
    latestFirst.subList(count, latestFirst.size()).clear();
  }

  /** The latest thing that passes a test, or else a new one, which is kept. */
  public T get(Predicate<T> wanted, Supplier<T> make) {
    T item = find(wanted);
    if (item == null) {
      item = make.get();
      add(item, 0);
    }
    return item;
  }
}
