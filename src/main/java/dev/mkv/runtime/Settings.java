package dev.mkv.runtime;

import dev.mkv.base.FileGrant;
import dev.mkv.base.Monitor;
import dev.mkv.lang.check.Checker;
import dev.mkv.lang.check.TypedStatement;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.syntax.Source;
import dev.mkv.lang.syntax.Span;
import dev.mkv.library.Library;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * The settings with which a host program has scripts checked and run.
 *
 * @param watcher is told of progress, and of the methods that are used
 */
public record Settings(
    FileGrant files,
    double tolerance,
    Monitor watcher,
    Supervisor.Caps caps,
    ErrorReporter reporter) {
  public Checker checker() {
    return new Checker(Library.signatures(), new Imports(files));
  }

  /** The typed statements of a source. If it has errors, the first of them are reported. */
  public List<TypedStatement> check(Checker checker, Source source) {
    var supervisor = new Supervisor(watcher, caps);
    List<ScriptError> errors = new ArrayList<>();
    List<TypedStatement> steps =
        new ErrorBoundary(new Span(source, 0, 0), source, errors::clear, supervisor, reporter)
            .guard(() -> checker.check(source, errors, supervisor));
    if (!errors.isEmpty()) {
      errors.sort(
          Comparator.comparingInt(
              error -> error.span().source().equals(source) ? error.span().from() : -1));
      throw reporter.report(errors.subList(0, Math.min(errors.size(), Checker.MAX_ERRORS)), source);
    }
    return steps;
  }
}
