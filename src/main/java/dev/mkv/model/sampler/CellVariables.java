package dev.mkv.model.sampler;

import dev.mkv.lang.check.Operator;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Types;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.eval.ConstantFolder;
import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.value.Int;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Num;
import dev.mkv.lang.value.Value;
import dev.mkv.model.rules.ChainRules;
import dev.mkv.numeric.real.Ball;
import dev.mkv.numeric.real.Precision;
import dev.mkv.numeric.real.Real;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Gives each entry of a state's lists a variable of its own, so that a term can show that it reads
 * {@code s[17]} and not all of {@code s}. {@link ScopedTerm} writes such terms.
 */
final class CellVariables {
  private static final double TINY = 1e-200;

  final ChainRules rules;

  /** Where in the state each variable lies: those of the chain, and those of single entries. */
  private final Map<Variable, StateSpace.Axis> places = new HashMap<>();

  private final Map<Variable, @Nullable Term[]> entries = new HashMap<>();
  private final boolean[] listed;

  CellVariables(ChainRules rules) {
    this.rules = rules;
    rules.space.axes().forEach(axis -> places.put(axis.variable(), axis));
    listed = new boolean[rules.space.packing().cells()];
  }

  /** One of the chain's terms as it is written. */
  ScopedTerm bind(Term term) {
    return new ScopedTerm(this, folded(term));
  }

  /** Folds the constants in a term, but leaves unevaluated a constant that may have underflowed. */
  private Term folded(Term term) {
    boolean closed = true;
    for (Variable variable : Terms.free(term)) {
      closed &= rules.env.find(variable) != null;
    }
    if (closed
        && new ConstantFolder(rules.evaluator, rules.env, List.of()).fold(term)
            instanceof Term.Constant known
        && (term instanceof Term.Read
            || !(known.value() instanceof Num number && isExtreme(number.value().plain())))) {
      return known;
    }
    return Terms.map(term, this::folded);
  }

  private static boolean isExtreme(Real number) {
    return Precision.isWide(number) || (number instanceof Ball && Math.abs(number.value()) < TINY);
  }

  /** The cells that a term reads, if it is just a variable of the state. */
  StateSpace.@Nullable Axis place(Term term) {
    return term instanceof Term.Read read ? places.get(read.variable()) : null;
  }

  /** Whether a term is a list of cells, or one of its entries. */
  boolean isInList(Term term) {
    StateSpace.Axis place = place(term);
    return place != null && (place.list() || listed[place.firstCell()]);
  }

  /** The entries of a term that is a list of cells, or null. */
  @Nullable List<Term> entries(Term term) {
    StateSpace.Axis list = place(term);
    return list == null || !list.list()
        ? null
        : Lists.lazy(list.shape().get(0), k -> entry(list, k));
  }

  /** The variable of the cell, or of the row of cells, that a term picks from a list, or null. */
  @Nullable Term entry(Term term) {
    if (term instanceof Term.Primitive index && index.operator() == Operator.INDEX) {
      StateSpace.Axis list = place(index.operands().get(0));
      int position = list == null ? -1 : position(list, index.operands().get(1));
      return list == null || position < 0 ? null : entry(list, position);
    }
    return null;
  }

  /** The position in a list of cells that a term is, or -1 if it is no fixed one. */
  static int position(StateSpace.Axis list, Term index) {
    return list.list()
            && index instanceof Term.Constant known
            && known.value() instanceof Int whole
            && whole.value() >= 0
            && whole.value() < list.shape().get(0)
        ? (int) whole.value()
        : -1;
  }

  Term entry(StateSpace.Axis list, int position) {
    @Nullable Term[] known =
        entries.computeIfAbsent(list.variable(), any -> new Term[list.shape().get(0)]);
    Term entry = known[position];
    if (entry == null) {
      var variable =
          new Variable(
              list.variable().name(),
              Objects.requireNonNull(Types.element(list.variable().type())));
      StateSpace.Axis place = list.entry(position, variable);
      places.put(variable, place);
      entry = variable.read();
      known[position] = entry;
      Arrays.fill(listed, place.firstCell(), place.firstCell() + place.cells(), true);
    }
    return entry;
  }

  Value evaluate(Term closed) {
    return rules.evaluator.evaluate(closed, rules.env);
  }

  void tick() {
    rules.model.workspace.settings().monitor().progress("taking the rules apart", Double.NaN);
  }
}
