package dev.mkv;

import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.syntax.Source;
import dev.mkv.lang.value.Lists;
import dev.mkv.runtime.ErrorReporter;
import java.util.List;

/** Errors in a script or its data. The message is what {@code mkv run} would print. */
public final class MkvException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  static final ErrorReporter REPORTER =
      new ErrorReporter() {
        @Override
        public RuntimeException report(List<ScriptError> errors, Source script) {
          return new MkvException(errors, script);
        }

        @Override
        public boolean isReport(RuntimeException thrown) {
          return thrown instanceof MkvException;
        }
      };

  private final transient List<Problem> problems;

  MkvException(List<ScriptError> errors, Source script) {
    problems = List.copyOf(Lists.mapped(errors, error -> new Problem(error, script)));
  }

  /** The errors, in the order of the script. There is at least one. */
  public List<Problem> problems() {
    return problems;
  }

  @Override
  public String getMessage() {
    return String.join("\n\n", Lists.mapped(problems, Problem::text));
  }
}
