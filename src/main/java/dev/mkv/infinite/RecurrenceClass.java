package dev.mkv.infinite;

/** What becomes of a chain that is far out on one tail. The later ones say less of a return. */
public enum RecurrenceClass {
  /** It comes back in a time of finite mean. */
  POSITIVE("positive recurrent"),
  /** It comes back, in a time of infinite mean. */
  NULL("null recurrent"),
  /** It comes back, and nothing is known of the mean time. */
  RETURNS("unknown"),
  /** It may never come back. */
  TRANSIENT("transient"),
  UNKNOWN("unknown");

  private final String kind;

  RecurrenceClass(String kind) {
    this.kind = kind;
  }

  /** What an irreducible chain with this fate is called. */
  public String kind() {
    return kind;
  }

  public boolean returns() {
    return compareTo(RETURNS) <= 0;
  }
}
