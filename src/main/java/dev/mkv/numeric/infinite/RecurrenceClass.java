package dev.mkv.numeric.infinite;

/**
 * Whether a chain that is far out on one tail comes back. The later constants promise less of a
 * return.
 */
public enum RecurrenceClass {
  /** The chain comes back in a time of finite mean. */
  POSITIVE("positive recurrent"),
  /** The chain comes back, in a time of infinite mean. */
  NULL("null recurrent"),
  /** The chain comes back, and nothing is known of the mean time. */
  RETURNS("unknown"),
  /** The chain may never come back. */
  TRANSIENT("transient"),
  UNKNOWN("unknown");

  private final String label;

  RecurrenceClass(String label) {
    this.label = label;
  }

  /** What an irreducible chain of this class is called. */
  public String label() {
    return label;
  }

  public boolean returns() {
    return compareTo(RETURNS) <= 0;
  }
}
