package dev.mkv.base;

/**
 * Ends work that must not go on, as when it is interrupted or its time is up. It is not a {@link
 * Failure}, so code that catches one to try another method lets this through.
 */
public class Stopped extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final Failure explanation;

  /** The reason says why the work was stopped, and the remedy says what to do about it. */
  public Stopped(String reason, String remedy) {
    super(reason, null, false, false);
    explanation = new Failure(reason, remedy);
  }

  public static Stopped interrupted() {
    return new Stopped("interrupted", "this statement was stopped before it finished");
  }

  /** What to tell the user. */
  public Failure explanation() {
    return explanation;
  }
}
