package dev.mkv.numeric.infinite;

/** A recurrence class, with a line that says why it holds, or why none is known. */
public record RecurrenceVerdict(RecurrenceClass kind, String reason) {
  public static RecurrenceVerdict unknown(String reason) {
    return new RecurrenceVerdict(RecurrenceClass.UNKNOWN, reason);
  }

  /** What is known of a chain, as the rest of a sentence that starts with "it". */
  public String describe() {
    String known =
        switch (kind) {
          case UNKNOWN -> "is not known to be recurrent or transient";
          case RETURNS -> "is not known to be positive or null recurrent";
          default -> "is " + kind.label();
        };
    return known + " (" + reason + ")";
  }
}
