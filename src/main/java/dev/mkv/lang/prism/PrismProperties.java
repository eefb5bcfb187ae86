package dev.mkv.lang.prism;

import dev.mkv.base.Monitor;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.syntax.Source;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.syntax.prism.PrismReader;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A property file, typed against its model.
 *
 * @param operators what each variable of an operator stands for
 */
public record PrismProperties(
    List<Property> properties,
    List<OpenConstant> openConstants,
    Map<Variable, PropertyOperator> operators) {
  /** No properties. */
  public static final PrismProperties NONE = new PrismProperties(List.of(), List.of(), Map.of());

  /**
   * One property. A mistake in it does not keep the others from being answered.
   *
   * @param name empty if it has none
   * @param term its value in a state, or null if it has an error
   * @param constants the open constants of the file that it needs
   */
  public record Property(
      Span span,
      String name,
      @Nullable Term term,
      @Nullable ScriptError error,
      List<OpenConstant> constants) {
    /** Its term, or else its error is thrown. */
    public Term require() {
      if (term == null) {
        throw Objects.requireNonNull(error);
      }
      return term;
    }
  }

  /**
   * Reads and checks a property file. An error outside the properties is added to {@code found}.
   */
  public static PrismProperties read(
      Source source, PrismChain model, List<ScriptError> found, Monitor monitor) {
    return new PropertyLowering(
            PrismReader.properties(source, monitor), model, new PrismErrors(found, monitor))
        .lower();
  }
}
