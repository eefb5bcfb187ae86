package dev.mkv.engine.family;

import dev.mkv.base.ComputeSettings;
import dev.mkv.lang.value.Value;
import dev.mkv.model.NumberedStates;
import dev.mkv.model.declared.DeclaredModel;
import dev.mkv.numeric.analysis.ListedLaw;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.small.SmallPass;
import dev.mkv.numeric.small.SmallPass.Fate;
import dev.mkv.numeric.small.SmallPass.Sum;
import dev.mkv.numeric.small.StepValues;
import dev.mkv.numeric.sparse.Vector;
import dev.mkv.query.LawReading;
import dev.mkv.query.Question;
import dev.mkv.query.StartingPoint;
import dev.mkv.query.StateCondition;
import dev.mkv.query.StateDistribution;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One question about a member of a compiled family. Each reading is empty unless it is certain, and
 * nearly as accurate as doubles allow.
 */
final class MemberQuestion {
  private static final int MAX_STEPS = 5_000;

  /** The most error that is accepted, beside the sum of the sizes of an answer's terms. */
  private static final double ACCURACY = 1e-11;

  private static final double SMALLEST = 1e-200;

  /** Each horizon of a list has its own pass here, so a long list goes to the other engines. */
  private static final long MAX_WORK = 2_000_000;

  private final DeclaredModel member;
  private final ComputeSettings settings;
  private final CompiledFamilies families;
  private long work;

  MemberQuestion(DeclaredModel member, CompiledFamilies families) {
    this.member = member;
    this.families = families;
    settings = member.workspace.settings();
  }

  /** The whole number of steps that a time is, or -1 if it is none or too many. */
  private static int steps(Real time) {
    return time instanceof Rational whole && whole.isWhole() && whole.value() <= MAX_STEPS
        ? whole.numerator().intValue()
        : -1;
  }

  /** The family with its pass made to a step, or null. */
  private @Nullable CompiledFamily passed(
      StartingPoint start, int last, StateCondition target, StateCondition avoided) {
    CompiledFamily family = last < 0 || work > MAX_WORK ? null : families.turnedTo(member);
    if (family == null) {
      return null;
    }
    work += family.work(last);
    return family.run(start, last, target, avoided) ? family : null;
  }

  Optional<Real> total(Question.Accumulation question, Real horizon) {
    int steps = steps(horizon);
    double atEnd = question.weights().atEnd().value();
    int last = atEnd == 0 ? steps - 1 : steps;
    CompiledFamily family =
        steps < 1 || question.weights().atEnd().bound() != 0
            ? null
            : passed(question.start(), last, question.stops(), StateCondition.NONE);
    StepValues[] reward = family == null ? null : family.measure(question.reward(), last);
    if (family == null || reward == null) {
      return Optional.empty();
    }
    boolean onMoves = question.reward().onMoves();
    Real factor = question.weights().factor();
    double lastShare = atEnd == 0 ? 1 : atEnd;
    return noted(number(family.pass.total(reward, onMoves, last, factor, 1 - atEnd, lastShare)));
  }

  Optional<Real> arrival(Question.Arrival question, Real deadline) {
    int last = steps(deadline);
    CompiledFamily family = passed(question.start(), last, question.target(), question.avoided());
    if (family == null) {
      return Optional.empty();
    }
    SmallPass pass = family.pass;
    Sum contrary =
        pass.massThat(Fate.IS_LOST, 0, last).plus(pass.massThat(Fate.MOVES_ON, last, last));
    return noted(chance(pass.massThat(Fate.ARRIVES, 0, last), contrary));
  }

  Optional<Value> atTime(Question.AtTime question, Real time) {
    int step = steps(time);
    int last = steps(question.latest());
    CompiledFamily family =
        step < 0 || step > last
            ? null
            : passed(question.start(), last, StateCondition.NONE, StateCondition.NONE);
    if (family == null) {
      return Optional.empty();
    }
    LawReading.Subject subject = question.reading().subject();
    if (subject instanceof LawReading.Probability probability) {
      StepValues[] event = family.select(probability.event(), step);
      return event == null
          ? Optional.empty()
          : noted(
                  chance(
                      family.pass.massWhere(event, true, step),
                      family.pass.massWhere(event, false, step)))
              .map(Value::of);
    }
    if (subject instanceof LawReading.Mean mean) {
      StepValues[] function = family.measure(mean.quantity(), step);
      return function == null
          ? Optional.empty()
          : noted(number(family.pass.mean(function, step))).map(Value::of);
    }
    return noted(distribution(family, step));
  }

  private Optional<Value> distribution(CompiledFamily family, int step) {
    Real[] masses = new Real[family.states.size()];
    for (int state = 0; state < masses.length; state++) {
      Optional<Real> mass = number(family.pass.massOn(state, step));
      if (mass.isEmpty()) {
        return Optional.empty();
      }
      masses[state] = mass.get();
    }
    return Optional.of(
        new StateDistribution(
            new NumberedStates(member, family.states), new ListedLaw(Vector.of(masses), settings)));
  }

  private Optional<Real> chance(Sum direct, Sum contrary) {
    if (!(direct.value() > 0.5)) {
      return Double.isNaN(contrary.bound()) ? Optional.empty() : number(direct);
    }
    return number(contrary).map(Rational.ONE::minus);
  }

  /**
   * A sum as a number, if it is accurate enough. One that may be a short binary fraction is left to
   * the other engines, which may find it exactly.
   */
  private Optional<Real> number(Sum sum) {
    if (sum.bound() == 0) {
      return Optional.of(Real.within(sum.value(), 0));
    }
    boolean good =
        sum.size() > SMALLEST
            && sum.size() < Float.MAX_VALUE
            && sum.bound() <= ACCURACY * sum.size()
            && settings.accepts(sum.bound(), sum.size())
            && Math.abs(sum.value() - (float) sum.value()) > sum.bound();
    return good ? Optional.of(Real.within(sum.value(), sum.bound())) : Optional.empty();
  }

  private <T> Optional<T> noted(Optional<T> answer) {
    if (answer.isPresent()) {
      families.noteAnswer();
    }
    return answer;
  }
}
