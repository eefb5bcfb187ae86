package dev.mkv.library.arithmetic;

import dev.mkv.base.Failure;
import dev.mkv.lang.value.CartesianPower;
import dev.mkv.lang.value.Distribution;
import dev.mkv.lang.value.IntRange;
import dev.mkv.lang.value.ListedDistribution;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Matrix;
import dev.mkv.lang.value.Num;
import dev.mkv.lang.value.Observations;
import dev.mkv.lang.value.RecordValue;
import dev.mkv.lang.value.ReportBlock;
import dev.mkv.lang.value.Reportable;
import dev.mkv.lang.value.Sequence;
import dev.mkv.lang.value.SetValue;
import dev.mkv.lang.value.Tuple;
import dev.mkv.lang.value.Value;
import dev.mkv.model.Model;
import dev.mkv.numeric.polynomial.Assumptions;
import dev.mkv.numeric.real.ExactReal;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.ArrayList;
import java.util.List;

/**
 * Checks the result of {@code exact}: every real in it is marked as exact, or else refused. An
 * answer that computes its parts on demand is wrapped, so that they are checked too.
 */
final class ExactValues {
  private final Assumptions assumptions;

  /** Each number is given the conditions that have been assumed by the time that it is read. */
  ExactValues(Assumptions assumptions) {
    this.assumptions = assumptions;
  }

  Value of(Value value) {
    if (value instanceof Num number) {

      Real x = number.value();
      return assumptions.isEmpty() || x.isZero() || x.isInfinite()
          ? number.exactly()
          : new Num(ExactReal.provided(x, assumptions));
    }
    if (value instanceof Reportable answer) {
      return wrapped(answer);
    }
    if (value instanceof RecordValue fields) {
      return new RecordValue(fields.names(), all(fields.values()));
    }
    if (value instanceof Tuple || value instanceof SetValue) {
      return value instanceof Tuple tuple
          ? new Tuple(all(value.items()), tuple.names())
          : new SetValue(all(value.items()));
    }
    if (!(value instanceof Sequence)
        || value.items() instanceof IntRange
        || value.items() instanceof CartesianPower) {
      return value;
    }
    return Value.of(all(value.items()));
  }

  private List<Value> all(List<Value> values) {
    Sequence.checkLength(values.size());
    return Lists.mapped(values, this::of);
  }

  private Real of(Real number) {
    return of(Value.of(number)).asReal();
  }

  private Value wrapped(Reportable answer) {
    if (answer instanceof Model) {
      throw new Failure(
          "a chain cannot be part of an exact answer", "put the whole query inside `exact`");
    }
    if (answer instanceof Matrix matrix) {
      return new Matrix(
          matrix.title(),
          matrix.states(),
          matrix.indexOf(),
          (i, j) -> of(matrix.cells().get(i, j)));
    }
    if (answer instanceof ListedDistribution law) {
      return new Listed(law);
    }
    if (answer instanceof Distribution law) {
      return new Unlisted(law);
    }
    return answer instanceof Observations ? answer : new Wrapped(answer);
  }

  private ReportBlock checked(ReportBlock block) {
    if (!(block instanceof ReportBlock.Table table)) {
      return block;
    }
    return new ReportBlock.Table(
        table.header(),
        Lists.lazy(table.rows().size(), k -> all(table.rows().get(k))),
        table.remainder());
  }

  /** An answer whose parts are checked as they are read. */
  private class Wrapped implements Reportable {
    private final Reportable answer;

    Wrapped(Reportable answer) {
      this.answer = answer;
    }

    @Override
    public Value field(String name) {
      return of(answer.field(name));
    }

    @Override
    public Value at(List<Value> keys) {
      return of(answer.at(keys));
    }

    @Override
    public String title() {
      return answer.title();
    }

    @Override
    public List<ReportBlock> report() {
      List<ReportBlock> blocks =
          new ArrayList<>(Lists.mapped(answer.report(), ExactValues.this::checked));
      if (!assumptions.isEmpty()) {
        blocks.add(ReportBlock.provided(assumptions.conditions()));
      }
      return blocks;
    }

    @Override
    public Value data() {
      return of(answer.data());
    }
  }

  /** A distribution whose numbers are checked as they are read. */
  private class Unlisted extends Wrapped implements Distribution {
    private final Distribution law;

    Unlisted(Distribution law) {
      super(law);
      this.law = law;
    }

    @Override
    public Real mass(Value outcome) {
      return of(law.mass(outcome));
    }

    @Override
    public Support support() {
      Support support = law.support();
      return new Support(
          support.outcomes(), Lists.lazy(support.size(), k -> of(support.masses().get(k))));
    }

    @Override
    public Real mean() {
      return of(law.mean());
    }

    @Override
    public Real variance() {
      return of(law.variance());
    }

    @Override
    public Real cdf(Real x) {
      return of(law.cdf(x));
    }

    @Override
    public Value quantile(Real level) {
      return of(law.quantile(level));
    }

    @Override
    public Real pgf(Real s) {
      return of(law.pgf(s instanceof Rational fraction ? fraction.exactly() : s));
    }
  }

  /** A distribution whose outcomes can be listed. */
  private final class Listed extends Unlisted implements ListedDistribution {
    private final ListedDistribution law;

    Listed(ListedDistribution law) {
      super(law);
      this.law = law;
    }

    @Override
    public String outcomeName() {
      return law.outcomeName();
    }

    @Override
    public String heading() {
      return law.heading();
    }

    /**
     * Omits the total mass of the rows that are not shown, whose fraction could be longer than the
     * whole table.
     */
    @Override
    public List<ReportBlock> report() {
      var table = (ReportBlock.Table) ListedDistribution.super.report().get(0);
      return List.of(new ReportBlock.Table(table.header(), table.rows(), outcomeName()));
    }
  }
}
