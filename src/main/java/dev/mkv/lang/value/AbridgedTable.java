package dev.mkv.lang.value;

/** The rows of a table with some columns that are worked out, and shown, only when asked for. */
public interface AbridgedTable {
  /** The table less those columns. */
  Value shown();

  /** What is shown of any value. */
  static Value of(Value value) {
    return value instanceof Sequence && value.items() instanceof AbridgedTable table
        ? table.shown()
        : value;
  }
}
