package dev.mkv.cli;

import dev.mkv.MkvException;
import dev.mkv.Result;
import dev.mkv.Watcher;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;

/** Gathers what was done for one answer, for {@code --verbose}. */
final class WorkLog implements Watcher {
  private static final int MAX_METHODS = 6;

  private final Watcher progress;

  /** Each method, and the most states that it was used on. */
  private final Map<String, Long> methods = new LinkedHashMap<>();

  private long began;

  WorkLog(Watcher progress) {
    this.progress = progress;
  }

  synchronized void restart() {
    methods.clear();
    began = System.nanoTime();
  }

  @Override
  public void progress(String stage, double fraction) {
    progress.progress(stage, fraction);
  }

  @Override
  public synchronized void used(String method, long states) {
    if (methods.size() < MAX_METHODS || methods.containsKey(method)) {
      methods.put(method, Math.max(states, methods.getOrDefault(method, 0L)));
    }
  }

  String describe(int line, Result answer) {
    double seconds = (System.nanoTime() - began) / 1e9;
    var work = new StringJoiner("; ").setEmptyValue("nothing new to solve");
    methods.forEach(
        (method, states) ->
            work.add(String.format(Locale.ROOT, "%s on %,d states", method, states)));
    return String.format(
        Locale.ROOT, "line %d: %s; %.2f s; %s", line, work, seconds, bound(answer));
  }

  /**
   * Describes the answer's error bound. An answer that was only partly printed may be too large to
   * go through for it.
   */
  private static String bound(Result answer) {
    try {
      return String.format(Locale.ROOT, "error at most %.1e", answer.bound() * 1.05);
    } catch (MkvException tooLarge) {
      return "what is shown keeps the tolerance";
    }
  }
}
