package dev.mkv.lang.value;

/** A whole number. */
public record Int(long value) implements Value {
  @Override
  public long asLong() {
    return value;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Int that && value == that.value;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(value);
  }
}
