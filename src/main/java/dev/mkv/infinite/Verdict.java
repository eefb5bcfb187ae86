package dev.mkv.infinite;

/** A recurrence class, with a line that says why it holds, or why none is known. */
public record Verdict(RecurrenceClass kind, String reason) {
  public static Verdict unknown(String reason) {
    return new Verdict(RecurrenceClass.UNKNOWN, reason);
  }

  /** What is known of a chain, as the rest of a sentence that starts with "it". */
  public String describe() {
    return (kind.label().equals("unknown")
            ? "is not known to be recurrent or transient"
            : "is " + kind.label())
        + " ("
        + reason
        + ")";
  }
}
