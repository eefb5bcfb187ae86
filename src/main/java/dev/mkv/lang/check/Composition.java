package dev.mkv.lang.check;

import dev.mkv.lang.syntax.Span;
import java.util.List;
import java.util.Map;

/**
 * The parts of a chain as they are declared. How many there are may depend on the parameters, so
 * they are put together only when the chain is lowered.
 *
 * @param parts in the order of the state's variables
 * @param together the events that happen in all the parts that have them at once
 */
public record Composition(List<Part> parts, Map<String, Span> together) {
  public static final Composition NONE = new Composition(List.of(), Map.of());

  /** One {@code part} line, or the chain's own variables and rules. */
  public sealed interface Part {
    /** Every term in it. */
    List<Term> terms();
  }

  /**
   * Variables and rules that are written in the chain itself, as a chain whose rules may also read
   * the variables of the other parts.
   *
   * @param isOwn whether they stand beside the parts, and not in a {@code part} line
   */
  public record Written(ChainDefinition body, boolean isOwn) implements Part {
    @Override
    public List<Term> terms() {
      return body.terms();
    }
  }

  /**
   * A part that other chains make up.
   *
   * @param state stands for its state, which is a list if it is a list of parts
   * @param chains a chain, a tuple of a chain and its number of copies, or a list of such terms
   * @param columns the variables that stand for the chains' own names, by those names. Each has the
   *     shape of the list of parts.
   */
  public record Instances(Span span, Variable state, Term chains, Map<String, Variable> columns)
      implements Part {
    @Override
    public List<Term> terms() {
      return List.of(chains);
    }
  }
}
