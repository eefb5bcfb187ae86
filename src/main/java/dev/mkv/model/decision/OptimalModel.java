package dev.mkv.model.decision;

import dev.mkv.base.Failure;
import dev.mkv.base.Words;
import dev.mkv.lang.check.Operator;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.RecordValue;
import dev.mkv.lang.value.ReportBlock;
import dev.mkv.lang.value.Reportable;
import dev.mkv.lang.value.Value;
import dev.mkv.model.SparseDistribution;
import dev.mkv.numeric.chain.RowBuffer;
import dev.mkv.numeric.chain.StateSet;
import dev.mkv.numeric.decision.Direction;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** A decision process under a best policy. It also gives that policy and its values. */
public final class OptimalModel extends PolicyModel {
  /** The names of its fields. */
  public static final List<String> FIELDS = List.of("value", "values", "policy");

  private final BestPolicy best;
  private final PolicyTable table;
  private final Optional<SparseDistribution> start;
  private final Supplier<Optional<Real>> value;
  private final Term policy;

  /**
   * Takes the start of the query that was optimised, which becomes the chain's.
   *
   * @param value gives the best value, unless that needs a start and there is none
   * @param span where the chain is made
   */
  public OptimalModel(
      BestPolicy best,
      Optional<SparseDistribution> start,
      Supplier<Optional<Real>> value,
      Span span) {
    super(
        best.listings().apply(0).process(),
        best.listings().apply(0).process().title() + " under its best policy");
    this.best = best;
    this.start = start;
    this.value = value;
    table = new PolicyTable(best);

    Term state = process.declaredRules().commands.state();
    Type action = process.choices().action().type();
    List<Term> operands =
        new ArrayList<>(
            List.of(
                new Term.Constant(Type.Keyed.policy(state.type(), action, usesStep()), table),
                state));
    if (usesStep()) {
      operands.add(process.choices().step().read());
    }
    policy = new Term.Primitive(span, action, Operator.INDEX, operands);
  }

  public PolicyTable table() {
    return table;
  }

  @Override
  Term policy() {
    return policy;
  }

  @Override
  List<Chance> chances(long[] valuation, long step) {
    return List.of(
        new Chance(
            best.choice(best.indexOf(space().state(valuation)), best.checked(step)), Rational.ONE));
  }

  @Override
  boolean quickly(long[] valuation, long step, RowBuffer row) {
    int state = best.states().stateSet().indexOf(valuation);
    if (state < 0 || !best.covers(step)) {
      return false;
    }
    int now = best.checked(step);
    // The threads of a simulation share the optimum.
    synchronized (workspace) {
      best.listings().apply(now).write(best.optimum().choice(state, now), row);
    }
    return true;
  }

  @Override
  public boolean usesStep() {
    return best.horizon().isPresent();
  }

  @Override
  public Optional<SparseDistribution> start() {
    return start;
  }

  @Override
  public boolean allows(long[] valuation) {
    return best.states().stateSet().indexOf(valuation) >= 0;
  }

  @Override
  public String whyNoState(long[] valuation) {
    return process.allows(valuation)
        ? "the policy was found only for the states that the start can reach"
        : process.whyNoState(valuation);
  }

  @Override
  public StateSet declaredStates() {
    return best.states().stateSet();
  }

  @Override
  public Value field(String name) {
    return switch (name) {
      case "policy" -> table;
      case "values" -> new Values();
      default ->
          Value.of(
              value
                  .get()
                  .orElseThrow(
                      () ->
                          new Failure(
                              "the best value depends on where " + process.title() + " starts",
                              "read `.values[s]`, give the query a `from` clause, or give the"
                                  + " process a `start` line")));
    };
  }

  @Override
  public List<ReportBlock> report() {
    List<ReportBlock> blocks = new ArrayList<>();
    String word = best.direction() == Direction.MINIMUM ? "least value" : "greatest value";
    value
        .get()
        .ifPresent(
            known -> blocks.add(ReportBlock.facts(RecordValue.of(List.of(word), Value.of(known)))));
    blocks.addAll(table.report());
    return blocks;
  }

  @Override
  public Value data() {
    var data = (RecordValue) super.data();
    return value
        .get()
        .map(known -> data.with(RecordValue.of(List.of("value"), Value.of(known))))
        .orElse(data)
        .with(RecordValue.of(List.of("policy"), table.data()));
  }

  /** The best value from each state, at step 0. */
  private final class Values implements Reportable {
    @Override
    public Value at(List<Value> keys) {
      return Value.of(best.optimum().value(best.indexOf(keys.get(0))));
    }

    private List<Value> numbers() {
      return Lists.lazy(best.states().size(), state -> Value.of(best.optimum().value(state)));
    }

    @Override
    public String title() {
      return "the best values of " + Words.count(best.states().size(), "state");
    }

    @Override
    public List<ReportBlock> report() {
      List<Value> numbers = numbers();
      return List.of(
          new ReportBlock.Table(
              List.of(space().heading(), "value"),
              Lists.lazy(numbers.size(), k -> List.of(table.states().get(k), numbers.get(k))),
              "state"));
    }

    @Override
    public Value data() {
      return RecordValue.of(
          List.of("states", "values"), Value.of(table.states()), Value.of(numbers()));
    }
  }
}
