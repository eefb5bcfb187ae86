package dev.mkv.lang.value;

/** A truth value, which counts as 0 or 1 where a number is wanted. */
public enum Bool implements Value {
  FALSE,
  TRUE;

  @Override
  public long asLong() {
    return this == TRUE ? 1 : 0;
  }
}
