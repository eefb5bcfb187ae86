package dev.mkv.model.drift;

import dev.mkv.lang.check.ChainDefinition;
import dev.mkv.lang.check.Command;
import dev.mkv.lang.check.RowCompletion;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Value;
import dev.mkv.model.rules.ChainRules;
import dev.mkv.numeric.chain.RowGap;
import dev.mkv.numeric.drift.ApproximateFormula;
import dev.mkv.numeric.drift.CountDraw;
import dev.mkv.numeric.drift.ExpPolynomial;
import dev.mkv.numeric.drift.ExpRatio;
import dev.mkv.numeric.drift.ExponentialBase;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.Real;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Reads the rows of all the states of one face at once, as {@link RowReader} reads one, and sums
 * over their moves the change in a function.
 */
final class FaceRow {
  private static final int MAX_SINGLE_OUTCOMES = 4096;

  /** The total weight of some moves, and the sum of their weights times their changes. */
  private record Sums(ApproximateFormula weight, ApproximateFormula change) {
    static final Sums ZERO = new Sums(ApproximateFormula.ZERO, ApproximateFormula.ZERO);

    Sums plus(Sums other) {
      return new Sums(weight.plus(other.weight), change.plus(other.change));
    }

    Sums map(UnaryOperator<ApproximateFormula> function) {
      return new Sums(function.apply(weight), function.apply(change));
    }
  }

  private final FaceDrift drift;
  private final ChainRules rules;
  private final FaceComparisons comparisons;
  private final FaceInterpreter terms;
  private final List<FaceValue> state;
  private final Env env;
  private final Real chernoffBase;
  private ExpRatio height = ExpRatio.ZERO;
  private boolean forked;

  /**
   * Prepares to read a face.
   *
   * @param chernoffBase a number r above 1. The chance that a formula L is not positive is at most
   *     the mean of r^-L.
   */
  FaceRow(FaceDrift drift, FaceComparisons comparisons, Real chernoffBase) {
    this.drift = drift;
    this.comparisons = comparisons;
    this.chernoffBase = chernoffBase;
    rules = drift.rules;
    terms = new FaceInterpreter(rules.evaluator, comparisons);
    state = new FaceStates(rules.space, comparisons.face).variables();
    env = terms.bindAll(rules.space.variables(), state, rules.env);
  }

  /** Whether the chain's {@code where} lets it have the states of this face. */
  boolean hasStates() {
    return terms.holds(rules.commands.where(), env);
  }

  /** Whether a Chernoff bound has been used, so that a smaller base may do better. */
  boolean hasForked() {
    return forked;
  }

  ExpRatio height() {
    return drift.function.at(state, comparisons);
  }

  ApproximateFormula drift() {
    height = height();
    if (terms.holds(rules.commands.absorbing(), env)) {
      return ApproximateFormula.ZERO;
    }
    Sums moves = Sums.ZERO;
    boolean applies = false;
    List<Command.Branch> rests = new ArrayList<>();
    for (Command rule : rules.commands.all()) {
      Term source = rule.source();
      if ((source == null
              || terms.isEqual(
                  terms.interpret(rules.commands.state(), env), terms.interpret(source, env)))
          && terms.holds(rule.guard(), env)) {
        applies = true;
        for (Command.Branch branch : rule.branches()) {
          if (branch.weight() != null) {
            moves = moves.plus(loop(branch, 0, env));
          } else {
            rests.add(branch);
          }
        }
      }
    }
    if (!applies) {
      drift.checkRow(comparisons.face);
    }
    return rules.isDiscrete() ? balanced(moves, rests) : moves.change;
  }

  /**
   * The drift, once the probabilities have been made to sum to 1. A slight gap only scales the row,
   * which keeps the sign.
   */
  private ApproximateFormula balanced(Sums moves, List<Command.Branch> rests) {
    RowCompletion completion = rules.commands.completion();
    var left =
        new ApproximateFormula(ExpRatio.ONE.minus(moves.weight.value()), moves.weight.error());
    if (isSlight(left.value())
        && left.error().isZero()
        && (rests.isEmpty() || left.value().isZero())) {
      return moves.change;
    }
    if (!rests.isEmpty() || completion.restStays()) {
      if (!isSlight(left.value()) && !comparisons.isNonnegative(left.upper())) {
        throw faulty("the probabilities sum to more than 1");
      }
      Sums rest = rests.stream().map(branch -> loop(branch, 0, env)).reduce(Sums.ZERO, Sums::plus);
      if (!rest.change.error().isZero()) {
        throw new Undecided("the target of `rest` depends on a draw that has no last outcome");
      }
      return moves.change.plus(left.times(rest.change.value()));
    }
    Real gap = left.value().constant();
    boolean rescales =
        completion.normalizes()
            || (gap != null && completion.scaling() == ChainDefinition.Scaling.ROUNDED);
    if (!left.error().isZero()) {
      throw new Undecided("the sum of a row depends on a draw that has no last outcome");
    }
    if (!rescales) {
      throw faulty("the probabilities do not sum to 1");
    }
    if (moves.weight.value().isZero()) {
      // An embedded chain stays in a state that its base never leaves.
      drift.checkRow(comparisons.face);
      return ApproximateFormula.ZERO;
    }
    return moves.change.times(comparisons.reciprocal(moves.weight.value()));
  }

  /**
   * Whether a formula is a constant that a row may miss 1 by, or is 0 within the bounds of its
   * terms.
   */
  private static boolean isSlight(ExpRatio gap) {

    Real constant = gap.constant();
    return constant != null
        ? Math.abs(constant.value()) <= RowGap.MAX_GAP
        : gap.numerator().coefficients().stream().noneMatch(Real::hasSign);
  }

  private Undecided faulty(String fault) {
    drift.checkRow(comparisons.face);
    return new Undecided("at some states " + fault);
  }

  private Sums loop(Command.Branch branch, int depth, Env outer) {
    if (depth == branch.loops().size()) {
      return move(branch, outer);
    }
    Term.Loop loop = branch.loops().get(depth);
    CountDraw draw = FaceLaws.draw(loop, terms, outer);
    if (draw != null) {
      return drawn(
          draw,
          comparisons.face.dimension() + depth,
          outcome -> turn(branch, depth, outcome, outer));
    }
    Sums sum = Sums.ZERO;
    for (FaceLaws.Outcome outcome : FaceLaws.outcomes(loop, terms, outer)) {
      if (!outcome.mass().isZero()) {
        sum =
            sum.plus(
                turn(branch, depth, outcome.value(), outer)
                    .map(part -> part.times(outcome.mass())));
      }
    }
    return sum;
  }

  /**
   * The mean over a draw. Its first outcomes are taken one by one, until one formula holds for all
   * the others.
   */
  private Sums drawn(CountDraw draw, int variable, Function<FaceValue, Sums> turn) {
    Sums sum = Sums.ZERO;
    int first = 0;
    while (true) {
      long count;
      try {
        return sum.plus(tail(draw, variable, first, turn));
      } catch (FaceComparisons.SplitDraw split) {
        if (split.variable != variable) {
          throw split;
        }
        count = split.count;
      }
      if (first + count > MAX_SINGLE_OUTCOMES) {
        throw Face.tooMany();
      }
      for (; count > 0; count--, first++) {
        if (isPossible(draw, first)) {
          ExpRatio mass = draw.probability(first);
          sum = sum.plus(turn.apply(FaceValue.of(Value.of(first))).map(part -> part.times(mass)));
        }
      }
    }
  }

  private boolean isPossible(CountDraw draw, int outcome) {
    ExpRatio last = draw.last();
    return last == null || comparisons.isNonnegative(last.minus(ExpRatio.of(Real.of(outcome))));
  }

  private Sums tail(CountDraw draw, int variable, int first, Function<FaceValue, Sums> turn) {
    if (!isPossible(draw, first)) {
      return Sums.ZERO;
    }
    comparisons.firstOutcomes.put(variable, first);
    ExpRatio outcome =
        ExpRatio.of(ExpPolynomial.variable(variable).plus(ExpPolynomial.of(Real.of(first))));
    Supplier<Sums> work = () -> turn.apply(new FaceValue.Varying(outcome));
    ExpRatio last = draw.last();
    Sums sums =
        last == null
            ? work.get()
            : comparisons.assuming(
                new FaceComparisons.Inequality(last.minus(outcome).numerator(), false), work);
    return sums.map(part -> part.map(formula -> draw.sumFrom(first, variable, formula)));
  }

  private Sums turn(Command.Branch branch, int depth, FaceValue item, Env outer) {
    drift.tick();
    Term.Loop loop = branch.loops().get(depth);
    try {
      Env inner = terms.bind(loop.variable(), item, outer);
      return terms.holds(loop.filter(), inner) ? loop(branch, depth + 1, inner) : Sums.ZERO;
    } catch (FaceComparisons.Fork fork) {
      forked = true;
      Supplier<Sums> again = () -> turn(branch, depth, item, outer);
      Sums usual = comparisons.assuming(fork.usual, again);
      Sums rare = comparisons.assuming(fork.usual.negated(), again);
      ExpRatio weight =
          ExpRatio.of(fork.usual.formula().negate().asExponentOf(ExponentialBase.of(chernoffBase)));
      return new Sums(
          usual.weight.except(rare.weight, weight), usual.change.except(rare.change, weight));
    }
  }

  /** One move. That of {@code rest} is given the weight 1. */
  private Sums move(Command.Branch branch, Env inner) {
    drift.tick();
    Term written = branch.weight();
    ExpRatio weight = written == null ? ExpRatio.ONE : terms.interpret(written, inner).formula();
    if (weight.isZero()) {
      return Sums.ZERO;
    }
    Real constant = weight.constant();
    if ((constant == null || constant.hasSign()) && !comparisons.isNonnegative(weight)) {
      throw faulty("a weight is negative");
    }
    ExpRatio change =
        branch.updates().isEmpty()
            ? ExpRatio.ZERO
            : drift.function.at(target(branch, inner), comparisons).minus(height);
    return new Sums(ApproximateFormula.of(weight), ApproximateFormula.of(weight.times(change)));
  }

  private List<FaceValue> target(Command.Branch branch, Env inner) {
    List<FaceValue> target = new ArrayList<>(state);
    for (Command.Update update : branch.updates()) {
      FaceValue value =
          FaceStates.replaced(
              target.get(update.variable()),
              Lists.mapped(update.path(), index -> terms.interpret(index, inner)),
              terms.interpret(update.value(), inner));
      if (value == null
          || !FaceStates.fits(rules.space.axes().get(update.variable()), value, terms)) {
        throw faulty("a move may lead to no state");
      }
      target.set(update.variable(), value);
    }
    if (rules.hasWhere()) {
      var there = new FaceInterpreter(rules.evaluator, comparisons);
      if (!there.holds(
          rules.commands.where(), there.bindAll(rules.space.variables(), target, rules.env))) {
        throw faulty("a move may lead to no state");
      }
    }
    return target;
  }
}
