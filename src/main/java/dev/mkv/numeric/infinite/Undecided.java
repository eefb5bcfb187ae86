package dev.mkv.numeric.infinite;

import dev.mkv.base.Failure;

/** Says why a proof about an infinite chain cannot go on. */
public final class Undecided extends Failure {
  /** The reason for a chain that has no guarded commands. */
  public static final String NO_RULES =
      "only a chain that is declared by its own moves is read far out";

  /** The remedy that names what can always be asked of an infinite chain. */
  public static final String REMEDY =
      "ask about a finite horizon with `within` or `after`, or about a finite part with `restrict`";

  /** The remedy where a horizon would not help. */
  public static final String RESTRICT =
      "ask about a finite part, with `of restrict(C)` for a condition C that bounds the state";

  private static final long serialVersionUID = 1L;

  public Undecided(String reason) {
    this(reason, REMEDY);
  }

  public Undecided(String reason, String remedy) {
    super(reason, remedy);
  }
}
