package dev.mkv.model.derived;

import dev.mkv.base.Memory;
import dev.mkv.chain.Explorer;
import dev.mkv.chain.ListedRows;
import dev.mkv.chain.Time;
import dev.mkv.check.Term;
import dev.mkv.check.Variable;
import dev.mkv.eval.StateSpace;
import dev.mkv.model.Model;
import dev.mkv.model.Spread;
import dev.mkv.model.Transitions;
import dev.mkv.model.Weights;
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
final class ProductModel extends RestatedModel {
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
    return row(digits, Model::listedRow);
  }

  private Transitions row(long[] digits, BiFunction<Model, long[], Transitions> rows) {
    long[] a = first.states().digits((int) digits[0]);
    long[] b = second.states().digits((int) digits[1]);
    Spread fromA = Weights.of(a, rows.apply(first, a), time());
    Spread fromB = Weights.of(b, rows.apply(second, b), time());
    if (time() == Time.DISCRETE) {
      return pairs(fromA, fromB).rowOf(digits, time());
    }
    Weights row = pairs(fromA, Spread.at(b));
    row.add(pairs(Spread.at(a), fromB).spread(), Rational.ONE);
    return row.rowOf(digits, time());
  }

  @Override
  protected List<Model> sources() {
    return List.of(first, second);
  }

  @Override
  public boolean mayLoop() {
    return first.mayLoop() || second.mayLoop();
  }

  @Override
  public Real selfLoopRate(long[] digits) {
    return first
        .selfLoopRate(first.states().digits((int) digits[0]))
        .plus(second.selfLoopRate(second.states().digits((int) digits[1])));
  }

  private Weights pairs(Spread a, Spread b) {
    Memory.require(
        200.0 * a.size() * b.size(), "a law on the pairs of " + title(), "use smaller chains");
    var pairs = new Weights();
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
  public Optional<Spread> start() {
    return first.start().flatMap(a -> second.start().map(b -> pairs(a, b).spread()));
  }

  @Override
  public long size() {
    return first.size() * second.size();
  }

  @Override
  public boolean lacksRows() {
    return first.lacksRows() || second.lacksRows();
  }

  @Override
  public Explorer explorer(double rows) {
    var a = new ListedRows(first.whole().chain());
    var b = new ListedRows(second.whole().chain());
    return explorer(() -> (digits, row) -> a.writePair((int) digits[0], b, (int) digits[1], row));
  }
}
