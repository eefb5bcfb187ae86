package dev.mkv.lang.value;

import java.util.List;

/** A fixed number of values, which may be of different types. */
public record Tuple(@Override List<Value> items) implements Value {
  @Override
  public Value at(List<Value> keys) {
    return items.get((int) keys.get(0).asLong());
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Tuple that && items.equals(that.items);
  }

  @Override
  public int hashCode() {
    return Sequence.hash(items);
  }
}
