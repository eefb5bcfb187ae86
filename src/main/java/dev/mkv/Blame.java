package dev.mkv;

import dev.mkv.base.Failure;
import dev.mkv.base.Stopped;
import dev.mkv.syntax.ScriptError;
import dev.mkv.syntax.Source;
import dev.mkv.syntax.Span;
import java.util.List;
import java.util.function.Supplier;

/**
 * What takes the blame for failures that have no nearer place: a statement, or a script's start.
 *
 * @param release frees what can be built again, once memory has run out
 */
record Blame(Span span, Source script, Runnable release, Supervisor supervisor) {
  /** Does some of its work, so that whatever goes wrong is an {@link MkvException}. */
  <T> T guard(Supplier<T> work) {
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
    } catch (MkvException inner) {
      throw inner;
    } catch (RuntimeException fault) {
      var failed =
          new MkvException(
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
    throw new MkvException(List.of(error), script);
  }
}
