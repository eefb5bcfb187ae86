package dev.mkv.base;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A cache that keeps the most recently used items, up to a number of items and a share of the heap.
 */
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

  /**
   * The most recently used item that passes a test, or null. Finding an item counts as using it.
   */
  public @Nullable T find(Predicate<T> wanted) {
    for (int k = 0; k < latestFirst.size(); k++) {
      if (wanted.test(latestFirst.get(k).item)) {
        latestFirst.add(0, latestFirst.remove(k));
        return latestFirst.get(0).item;
      }
    }
    return null;
  }

  /** Adds an item, however large, and evicts the older ones that no longer fit. */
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

  /**
   * The most recently used item that passes a test, or else a new one, which is added to the cache.
   */
  public T get(Predicate<T> wanted, Supplier<T> make) {
    T item = find(wanted);
    if (item == null) {
      item = make.get();
      add(item, 0);
    }
    return item;
  }
}
