package dev.mkv.model.sampler;

import dev.mkv.lang.check.Term;
import dev.mkv.lang.value.Value;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/**
 * A number that is made from some ground terms (see {@link ScopedTerm}), and so depends only on the
 * few cells that they read.
 */
interface LocalFormula {
  /**
   * Gives its terms to a consumer in order, and adds to a key whatever tells it from another
   * formula on the same terms.
   */
  void describe(Consumer<Term> terms, FormulaKey key);

  /** The number, from its terms' exact values. It may be NaN, or fail. */
  double number(Function<Term, Value> values);

  /**
   * The number in doubles, from real terms that give NaN where doubles are not reliable. It is then
   * NaN too.
   */
  ToDoubleFunction<long[]> quickly(Function<Term, ToDoubleFunction<long[]>> terms);
}
