package dev.mkv.numeric.decision;

/** Whether the least or the greatest value is the best. */
public enum Direction {
  MINIMUM,
  MAXIMUM
}
