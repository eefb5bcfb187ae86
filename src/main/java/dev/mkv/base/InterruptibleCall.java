package dev.mkv.base;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;

/**
 * Makes a long call interruptible, when it spends seconds in a library that reports no progress.
 */
public final class InterruptibleCall {
  private static final long POLL_MILLIS = 50;

  private InterruptibleCall() {}

  /**
   * Runs the work on a thread of its own, so it must change nothing that is shared. If the caller
   * must stop, the work is abandoned, and ends at its next report to the monitor that it was given.
   */
  public static <T> T run(Monitor monitor, String stage, Function<Monitor, T> work) {
    var relay = new Relay(monitor);
    var task = new FutureTask<>(() -> work.apply(relay));
    var thread = new Thread(task, "mkv " + stage);
    thread.setDaemon(true);
    thread.start();
    try {
      while (true) {
        try {
          return task.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
        } catch (TimeoutException unfinished) {
          monitor.progress(stage, relay.fraction);
        }
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw Stopped.interrupted();
    } catch (ExecutionException failed) {
      throw Parallel.unchecked(failed.getCause());
    } finally {
      relay.left = true;
    }
  }

  private static final class Relay implements Monitor {
    private final Monitor caller;
    private volatile double fraction = Double.NaN;
    private volatile boolean left;

    Relay(Monitor caller) {
      this.caller = caller;
    }

    @Override
    public void progress(String stage, double done) {
      if (left) {
        throw Stopped.interrupted();
      }
      fraction = done;
    }

    @Override
    public void used(String method, long states) {
      caller.used(method, states);
    }
  }
}
