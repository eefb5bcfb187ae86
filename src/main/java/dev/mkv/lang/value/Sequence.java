package dev.mkv.lang.value;

import dev.mkv.base.Failure;
import dev.mkv.base.MemoryLimit;
import dev.mkv.base.Words;
import java.util.ArrayList;
import java.util.List;

/** A list. Ranges, and the states of a chain, are lists that make their items when asked. */
public record Sequence(@Override List<Value> items) implements Value {
  /** The longest list that is held in memory. */
  public static final int MAX_ITEMS = 20_000_000;

  /** Refuses a list of more than {@link #MAX_ITEMS}, or one that cannot fit in memory. */
  public static void checkLength(double length) {
    String remedy = "use a shorter one; `sum`, `prod`, `min` and `max` of a `for` keep no list";
    if (length > MAX_ITEMS) {
      throw new Failure(
          "this list would have more than "
              + Words.count(MAX_ITEMS, "item")
              + ", which is the limit",
          remedy);
    }
    MemoryLimit.require(length * 64, "this list", remedy);
  }

  /**
   * The number of items that a value counts for in the size of a list, assuming that nested lists
   * are all like their first ones.
   */
  public static double itemsIn(Value value) {
    return value instanceof Sequence list
            && !(list.items instanceof IntRange
                || list.items instanceof CartesianPower
                || list.items.isEmpty())
        ? list.items.size() * itemsIn(list.items.get(0))
        : 1;
  }

  /** A hash that, unlike a list's own, keeps the points of a large grid apart. */
  static int hash(List<Value> items) {
    int hash = 0;
    for (Value item : items) {
      hash = hash * 0x9E3779B1 + item.hashCode();
    }
    return hash;
  }

  /** The item at a position, or for a list of positions the list of those items. */
  @Override
  public Value at(List<Value> keys) {
    if (keys.get(0) instanceof Sequence positions) {
      checkLength(positions.items.size());
      List<Value> picked = new ArrayList<>();
      for (Value position : positions.items) {
        picked.add(get(position.asLong()));
      }
      return new Sequence(picked);
    }
    return get(keys.get(0).asLong());
  }

  public Value get(long position) {
    if (position < 0 || position >= items.size()) {
      throw new Failure(
          "there is no position " + position + " in a list of " + Words.count(items.size(), "item"),
          items.isEmpty()
              ? "test its `length` first"
              : "positions run from 0 to " + (items.size() - 1));
    }
    return items.get((int) position);
  }

  /** A column of a table. */
  @Override
  public Value field(String name) {
    return new Sequence(Lists.mapped(items, row -> row.field(name)));
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Sequence that && items.equals(that.items);
  }

  @Override
  public int hashCode() {
    return hash(items);
  }
}
