package dev.mkv;

/** Receives progress reports on long work. It may be called often, and from any thread. */
public interface Watcher {
  /**
   * Says what is being done.
   *
   * @param fraction how much of it is done, or NaN if that is not known
   */
  void progress(String stage, double fraction);

  /** Says that a method was used on a number of states. */
  default void used(String method, long states) {}
}
