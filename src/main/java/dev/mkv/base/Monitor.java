package dev.mkv.base;

/**
 * Receives the progress of a long computation, and tells it when to stop. Safe to call from any
 * thread.
 */
public interface Monitor {
  /** What {@link #spending} counts for working out one move of a chain and finding its target. */
  double COST_OF_MOVE = 50;

  /** Never stops the work, and shows nothing. */
  Monitor NONE = (stage, fraction) -> {};

  /**
   * Called at least ten times a second, and cheap enough for ten thousand.
   *
   * @param stage what is being done, such as "eliminating states"
   * @param fraction how much of it is done, or NaN if that is not known
   * @throws Stopped if the work must stop
   */
  void progress(String stage, double fraction);

  /**
   * Counts work that is about to be done, and fails if that is not allowed. The counts of a
   * computation add up to the same on any machine and any number of cores.
   *
   * @param operations the work, where one multiplication in a sparse product counts as 1
   */
  default void spending(double operations) {}

  /** Says that a chain has at least this many states to list, and fails if that is not allowed. */
  default void listing(long states) {}

  /** Records a method that was used, and the number of states that it was used on. */
  default void used(String method, long states) {}
}
