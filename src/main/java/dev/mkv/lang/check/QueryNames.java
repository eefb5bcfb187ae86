package dev.mkv.lang.check;

/**
 * The names of the variables that a query binds beside its chain's own. No user can write them, so
 * they cannot be taken for names of the chain.
 */
public final class QueryNames {
  /** What {@code step} reads on a chain that was not declared, such as a fit. */
  public static final String STEP = "the step";

  /** Goes before the name of a state variable, for its value after a move. */
  public static final String NEXT = "next.";

  /** Stands for the query's chain itself, in a {@link Term.OtherMeaning}. */
  public static final String CHAIN = "the chain";

  private QueryNames() {}
}
