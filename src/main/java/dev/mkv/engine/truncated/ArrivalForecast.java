package dev.mkv.engine.truncated;

import dev.mkv.base.Words;
import dev.mkv.lang.check.Intrinsic;
import dev.mkv.lang.check.Operator;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.value.Bool;
import dev.mkv.lang.value.Int;
import dev.mkv.lang.value.IntRange;
import dev.mkv.lang.value.Label;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Num;
import dev.mkv.lang.value.Sequence;
import dev.mkv.lang.value.SetValue;
import dev.mkv.lang.value.Tuple;
import dev.mkv.lang.value.Value;
import dev.mkv.model.ListedChain;
import dev.mkv.model.Model;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.infinite.Truncation;
import dev.mkv.model.rules.ChainRules;
import dev.mkv.model.rules.RuleBased;
import dev.mkv.numeric.analysis.InitialLaw;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.CorrectDigits;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.query.StateCondition;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.DoubleStream;

/**
 * Follows the chance of arriving within ever larger parts of a chain with several unbounded
 * variables, so that a quantile which no part can give is refused early. It speaks only of parts
 * that extend well beyond every number in the rules and the question, since until then a new regime
 * may begin. No answer rests on it.
 */
final class ArrivalForecast {
  /**
   * The part that next to no mass leaves by some time is at least this many times as wide as the
   * part that a diffusing chain typically leaves by then.
   */
  private static final double WIDENING = 4;

  /** The least and the greatest power of a part's width as which a diffusion's stay grows. */
  private static final double LEAST_POWER = 1.6;

  private static final double GREATEST_POWER = 2.2;

  /** The forecast of what larger parts add to the chance is raised by this factor. */
  private static final double HOPE = 1.5;

  private static final Set<Intrinsic> PIECEWISE_LINEAR =
      Set.of(Intrinsic.MIN, Intrinsic.MAX, Intrinsic.ABS, Intrinsic.CLAMP);

  /** The logarithm of a part's size, the chance of arriving in it, and the mean stay in it. */
  private record Round(double logSize, double arriving, double stay) {}

  private final List<Round> rounds = new ArrayList<>();
  private final Model model;
  private final SparseDistribution from;
  private final Stops stops;
  private final int dimensions;
  private final double landmark;

  ArrivalForecast(Model model, SparseDistribution from, Stops stops, StateCondition target) {
    this.model = model;
    this.from = from;
    this.stops = stops;
    dimensions = FiniteHorizon.dimensions(model);
    ChainRules rules = RuleBased.rulesOf(model);
    if (rules == null || !model.isInfinite() || dimensions < 2 || Refinement.isAugmented(model)) {
      landmark = Double.POSITIVE_INFINITY;
      return;
    }
    double largest = scale(Value.of(Lists.mapped(from.states(), model.space()::state)));
    largest =
        Math.max(
            largest,
            target
                .test()
                .map(test -> scale(test.function().term(), test.function().env()))
                .orElseGet(() -> scale(Value.of(target.members()))));
    landmark =
        rules.terms().stream()
            .mapToDouble(term -> scale(term, rules.env))
            .reduce(largest, Math::max);
  }

  /** How far out a term may change its form, which is infinite if that is not plain to see. */
  private double scale(Term term, Env env) {
    if (!Terms.anyFree(term, variable -> env.find(variable) == null)) {
      try {
        return scale(model.workspace.evaluator().evaluate(term, env));
      } catch (ScriptError guarded) {
        return Double.POSITIVE_INFINITY;
      }
    }
    if (term instanceof Term.Call call && !PIECEWISE_LINEAR.contains(call.intrinsic())) {
      return Double.POSITIVE_INFINITY;
    }
    DoubleStream parts = Terms.children(term).stream().mapToDouble(part -> scale(part, env));
    boolean scaling =
        term instanceof Term.Primitive operation
            && Set.of(Operator.MULTIPLY, Operator.DIVIDE, Operator.DIV, Operator.POWER)
                .contains(operation.operator());
    return parts.reduce(1, scaling ? (a, b) -> a * b : Math::max);
  }

  private static double scale(Value value) {
    if (value instanceof Int || value instanceof Num) {
      double size = Math.abs(value.asReal().plain().value());
      return size == 0 ? 1 : Math.max(size, 1 / size);
    }
    if (value instanceof Tuple || value instanceof Sequence || value instanceof SetValue) {
      return value.items() instanceof IntRange range
          ? Math.max(Math.abs((double) range.first()), Math.abs((double) range.last()))
          : value.items().stream().mapToDouble(ArrivalForecast::scale).reduce(1, Math::max);
    }
    return value instanceof Bool || value instanceof Label ? 1 : Double.POSITIVE_INFINITY;
  }

  /** Takes the next part, and fails as {@link Undecided} if a level is out of reach. */
  void require(Truncation part, Real level) {
    ListedChain chain = part.chain();
    if (Double.isInfinite(landmark) || chain.size() < FiniteHorizon.FEW_STATES / 8) {
      return;
    }
    BitSet ends = stops.in(chain);
    BitSet exits = part.exits(ends);
    if (stops.sets().isEmpty() || exits.isEmpty()) {
      return;
    }
    boolean wide =
        chain.size() > FiniteHorizon.FEW_STATES
            && part.nearestFringe() > Math.max(2, ends.isEmpty() ? 2 * dimensions : 0) * landmark;
    if (ends.isEmpty()) {
      if (wide) {
        throw new Undecided(
            "it does not arrive within the nearest "
                + Words.count(chain.size(), "state")
                + ", and nothing in its rules suggests that it will further out",
            "check that the target can be reached from the start");
      }
      return;
    }
    InitialLaw start = chain.start(from);
    double arriving = 1 - chain.analysis().reach(start, exits, ends).value();
    if (arriving >= level.value()) {
      return;
    }
    double stay = chain.analysis().passage(start, BitSets.union(ends, exits)).mean().value();
    rounds.add(new Round(Math.log(chain.size()), arriving, stay));
    if (wide && rounds.size() >= 3 && bestChance() < level.value()) {
      throw new Undecided(
          "it arrives within the nearest "
              + Words.count(chain.size(), "state")
              + " with a probability of about "
              + CorrectDigits.of(Rational.of(arriving), 2)
              + ", which grows too slowly with their number for this quantile",
          "ask for a lower level");
    }
  }

  /**
   * The chance of arriving in the largest part whose times can be followed, if its gains go on
   * falling as a power of the size. It is 1 unless they do fall, and the chain spreads as a
   * diffusion does.
   */
  private double bestChance() {
    Round first = rounds.get(rounds.size() - 3);
    Round second = rounds.get(rounds.size() - 2);
    Round third = rounds.get(rounds.size() - 1);
    double step = third.logSize - second.logSize;
    double early = (second.arriving - first.arriving) / (second.logSize - first.logSize);
    double late = (third.arriving - second.arriving) / step;
    double power = dimensions * Math.log(third.stay / second.stay) / step;
    if (!(late > 0 && late < early && power >= LEAST_POWER && power <= GREATEST_POWER)) {
      return 1;
    }
    double decay = 2 * Math.log(early / late) / (third.logSize - first.logSize);
    double largest = BoundForecast.MAX_STATES / Math.pow(WIDENING, Math.min(3, dimensions));
    double left = Math.max(0, Math.log(largest) - third.logSize);
    return third.arriving
        - HOPE * late * Math.exp(-decay * step / 2) * Math.expm1(-decay * left) / decay;
  }
}
