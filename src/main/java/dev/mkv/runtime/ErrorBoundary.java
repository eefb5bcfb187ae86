package dev.mkv.runtime;

import dev.mkv.base.Failure;
import dev.mkv.base.Stopped;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.syntax.Source;
import dev.mkv.lang.syntax.Span;
import java.util.List;
import java.util.function.Supplier;

/**
 * Catches whatever goes wrong in a statement or a check, and gives it this place if it has no
 * nearer one.
 *
 * @param release frees what can be built again, once memory has run out
 */
public record ErrorBoundary(
    Span span, Source script, Runnable release, Supervisor supervisor, ErrorReporter reporter) {
  /** Does some of its work, so that whatever goes wrong is reported as an error in the script. */
  public <T> T guard(Supplier<T> work) {
    return supervisor.supervise(() -> attempt(work));
  }

  private <T> T attempt(Supplier<T> work) {
    ScriptError error;
    try {
      return work.get();
    } catch (ScriptError placed) {
      error = placed;
    } catch (Failure failure) {
      error = new ScriptError(span, failure);
    } catch (Stopped stopped) {
      error = new ScriptError(span, stopped.explanation());
    } catch (RuntimeException fault) {
      if (reporter.isReport(fault)) {
        throw fault;
      }
      RuntimeException failed =
          reporter.report(
              List.of(
                  new ScriptError(
                      span,
                      "mkv met a fault of its own here (" + fault + ")",
                      "please report it with this script; nothing wrong was printed")),
              script);
      failed.initCause(fault);
      throw failed;
    } catch (StackOverflowError tooDeep) {
      error = ScriptError.tooDeep(span);
    } catch (OutOfMemoryError exhausted) {
      release.run();
      error =
          new ScriptError(
              span,
              "there is not enough memory for this",
              "use a smaller model, or allow more memory with MKV_JAVA_OPTS=-Xmx...");
    }
    throw reporter.report(List.of(error), script);
  }
}
