package dev.mkv.lang.value;

/** A table with some columns that are computed, and shown, only when asked for. */
public interface AbridgedTable {
  /** The table less those columns. */
  Value shown();

  /** The part of any value that is shown by default. */
  static Value of(Value value) {
    return value instanceof Sequence && value.items() instanceof AbridgedTable table
        ? table.shown()
        : value;
  }
}
