package dev.mkv.lang.value;

import java.util.List;

/**
 * A fixed number of values, which may be of different types.
 *
 * @param names the variables of the chain whose state it is, or none. They only say how it is
 *     printed.
 */
public record Tuple(@Override List<Value> items, List<String> names) implements Value {
  public Tuple(List<Value> items) {
    this(items, List.of());
  }

  /** The heading of a column of such states, such as "(x, y)". */
  public String heading() {
    return "(" + String.join(", ", names) + ")";
  }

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
