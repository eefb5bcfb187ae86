package dev.mkv.model.derived;

import dev.mkv.base.Memory;
import dev.mkv.chain.Explorer;
import dev.mkv.chain.ListedRows;
import dev.mkv.chain.Time;
import dev.mkv.check.Term;
import dev.mkv.check.Variable;
import dev.mkv.eval.StateSpace;
import dev.mkv.model.DistributionBuilder;
import dev.mkv.model.MissingRows;
import dev.mkv.model.Model;
import dev.mkv.model.SelfLoops;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.Transitions;
import dev.mkv.number.Rational;
import dev.mkv.number.Real;
import dev.mkv.value.Lists;
import dev.mkv.value.Value;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * Two independent chains side by side: both step at once in discrete time, and one jumps at a time
 * in continuous time. A state's two digits are the numbers of their states.
 */
final class ProductModel extends RestatedModel implements SelfLoops {
  private final Model first;
  private final Model second;

  /** {@code state} is the pair of {@code parts}, which hold the states of the two chains. */
  ProductModel(Model first, Model second, List<Variable> parts, Term state) {
    super(
        first,
        "product(" + first.title() + ", " + second.title() + ")",
        new StateSpace(parts, List.of(states(first), states(second))),
        state);
    this.first = first;
    this.second = second;
  }

  private static List<Value> states(Model part) {
    return Lists.reported(part.stateValues(), part.workspace.effort().monitor());
  }

  @Override
  public Transitions row(long[] digits) {
    return row(digits, Model::row);
  }

  @Override
  public Transitions listedRow(long[] digits) {
    return row(digits, MissingRows::rowToList);
  }

  private Transitions row(long[] digits, BiFunction<Model, long[], Transitions> rows) {
    long[] a = first.states().digits((int) digits[0]);
    long[] b = second.states().digits((int) digits[1]);
    SparseDistribution fromA = DistributionBuilder.of(a, rows.apply(first, a), time());
    SparseDistribution fromB = DistributionBuilder.of(b, rows.apply(second, b), time());
    if (time() == Time.DISCRETE) {
      return pairs(fromA, fromB).rowOf(digits, time());
    }
    DistributionBuilder row = pairs(fromA, SparseDistribution.at(b));
    row.add(pairs(SparseDistribution.at(a), fromB).spread(), Rational.ONE);
    return row.rowOf(digits, time());
  }

  @Override
  public boolean mayLoop() {
    return SelfLoops.possibleIn(first) || SelfLoops.possibleIn(second);
  }

  @Override
  public Real selfLoopRate(long[] digits) {
    return SelfLoops.rate(first, first.states().digits((int) digits[0]))
        .plus(SelfLoops.rate(second, second.states().digits((int) digits[1])));
  }

  private DistributionBuilder pairs(SparseDistribution a, SparseDistribution b) {
    Memory.require(
        200.0 * a.size() * b.size(), "a law on the pairs of " + title(), "use smaller chains");
    var pairs = new DistributionBuilder();
    for (int i = 0; i < a.size(); i++) {
      monitor().progress("building the chain", Double.NaN);
      long left = first.states().indexOf(a.states().get(i));
      for (int j = 0; j < b.size(); j++) {
        pairs.add(
            new long[] {left, second.states().indexOf(b.states().get(j))},
            a.weights().get(i).times(b.weights().get(j)));
      }
    }
    return pairs;
  }

  @Override
  public Optional<SparseDistribution> start() {
    return first.start().flatMap(a -> second.start().map(b -> pairs(a, b).spread()));
  }

  @Override
  public long size() {
    return first.size() * second.size();
  }

  @Override
  public boolean lacksRows() {
    return MissingRows.possibleIn(first) || MissingRows.possibleIn(second);
  }

  @Override
  public Explorer explorer(double rows) {
    var a = new ListedRows(first.whole().chain());
    var b = new ListedRows(second.whole().chain());
    return explorer(() -> (digits, row) -> a.writePair((int) digits[0], b, (int) digits[1], row));
  }
}
