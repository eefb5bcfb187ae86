package dev.mkv.model.sampler;

import dev.mkv.lang.check.Intrinsic;
import dev.mkv.lang.check.Operator;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Num;
import dev.mkv.lang.value.Value;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes a weight as a product of as many factors as it can, so that each reads few cells. */
final class Factoriser {
  /** A sum of this few terms, such as 1 - t, is multiplied into a longer one. */
  private static final int FEW = 4;

  private static final int MAX_TERMS = 1 << 22;
  private static final int MAX_MIXED = 1000;
  private static final Term ZERO = constant(0);
  private static final WeightFactor ONE = new WeightFactor.Product(List.of());

  private final Span span;

  /** {@code span} is blamed for what goes wrong in the terms that are made here. */
  Factoriser(Span span) {
    this.span = span;
  }

  List<WeightFactor> factors(ScopedTerm written) {
    ScopedTerm bound = written.unwrapped();
    List<WeightFactor> factors = null;
    if (bound.is(Operator.MULTIPLY)) {
      factors = joined(factors(bound.operand(0)), factors(bound.operand(1)));
    } else if (bound.is(Operator.DIVIDE)) {
      factors = joined(factors(bound.operand(0)), raised(factors(bound.operand(1)), constant(-1)));
    } else if (bound.is(Operator.POWER)) {
      factors = power(bound);
    } else if (bound.calls(Intrinsic.EXP)) {
      factors = Lists.mapped(summands(bound.argument(0)), WeightFactor.Exp::new);
    } else if (bound.calls(Intrinsic.PRODUCT)) {
      factors = product(bound.terms(MAX_TERMS));
    } else if (bound.term instanceof Term.If choice) {
      factors = choice(bound, choice);
    } else if (bound.is(Operator.ADD) || bound.calls(Intrinsic.SUM)) {
      factors = mixture(bound);
    }
    return factors != null ? factors : List.of(new WeightFactor.Plain(real(bound.ground())));
  }

  private WeightFactor whole(ScopedTerm bound) {
    return WeightFactor.product(factors(bound));
  }

  private @Nullable List<WeightFactor> power(ScopedTerm bound) {
    List<WeightFactor> base = factors(bound.operand(0));
    boolean plain = base.size() == 1 && base.get(0) instanceof WeightFactor.Plain;
    if (plain
        && bound.operand(0).ground() instanceof Term.Constant known
        && known.value().asReal().signum() > 0) {
      return Lists.mapped(
          summands(bound.operand(1)), each -> new WeightFactor.Power(base.get(0), each));
    }
    Term exponent = bound.operand(1).ground();
    boolean whole =
        exponent instanceof Term.Constant known
            && known.value().asReal() instanceof Rational exact
            && exact.isWhole();
    if (plain && whole && Math.abs(((Term.Constant) exponent).value().asReal().value()) <= FEW) {
      return List.of(
          new WeightFactor.Plain(
              made(Operator.POWER, real(bound.operand(0).ground()), real(exponent))));
    }
    // Two negative factors have no square roots, but a long product is taken to be of weights.
    return raised(
        whole || base.size() > FEW ? base : List.of(WeightFactor.product(base)), real(exponent));
  }

  private static List<WeightFactor> raised(List<WeightFactor> factors, Term exponent) {
    return Lists.mapped(factors, factor -> new WeightFactor.Power(factor, exponent));
  }

  private @Nullable List<WeightFactor> product(@Nullable List<ScopedTerm.Turn> turns) {
    if (turns == null) {
      return null;
    }
    List<WeightFactor> factors = new ArrayList<>();
    for (ScopedTerm.Turn turn : turns) {
      for (WeightFactor factor : factors(turn.inside())) {
        factors.add(
            Terms.isTrue(turn.guard())
                ? factor
                : new WeightFactor.Choice(real(turn.guard()), factor, ONE));
      }
    }
    return factors;
  }

  /** A condition that chooses between a weight and 0 is a factor of its own. */
  private List<WeightFactor> choice(ScopedTerm bound, Term.If choice) {
    ScopedTerm condition = bound.at(choice.condition());
    ScopedTerm then = bound.at(choice.then());
    ScopedTerm otherwise = bound.at(choice.otherwise());
    if (isZero(otherwise)) {
      return joined(factors(condition), factors(then));
    }
    if (isZero(then)) {
      Term not = Term.Primitive.of(span, Type.BOOL, Operator.NOT, condition.ground());
      return joined(List.of(new WeightFactor.Plain(real(not))), factors(otherwise));
    }
    return List.of(
        new WeightFactor.Choice(real(condition.ground()), whole(then), whole(otherwise)));
  }

  private static boolean isZero(ScopedTerm bound) {
    return bound.unwrapped().term instanceof Term.Constant known
        && (known.type() == Type.BOOL
            ? !known.value().asBoolean()
            : known.value().asReal().isZero());
  }

  /** A sum whose terms may lie outside the range of doubles, or null for an ordinary one. */
  private @Nullable List<WeightFactor> mixture(ScopedTerm bound) {
    if (!Terms.any(
        bound.ground(),
        part ->
            bound.at(part).calls(Intrinsic.EXP)
                || bound.at(part).calls(Intrinsic.PRODUCT)
                || bound.at(part).is(Operator.POWER))) {
      return null;
    }
    if (bound.is(Operator.ADD)) {
      return List.of(new WeightFactor.Sum(whole(bound.operand(0)), whole(bound.operand(1))));
    }
    List<ScopedTerm.Turn> turns = bound.terms(MAX_MIXED);
    if (turns == null) {
      return null;
    }
    WeightFactor none = new WeightFactor.Plain(ZERO);
    WeightFactor sum = none;
    for (ScopedTerm.Turn turn : turns) {
      sum =
          new WeightFactor.Sum(
              sum, new WeightFactor.Choice(real(turn.guard()), whole(turn.inside()), none));
    }
    return List.of(sum);
  }

  /** Real terms that add up to a number. */
  List<Term> summands(ScopedTerm written) {
    ScopedTerm bound = written.unwrapped();
    List<Term> terms = null;
    if (bound.is(Operator.ADD)) {
      terms = joined(summands(bound.operand(0)), summands(bound.operand(1)));
    } else if (bound.is(Operator.SUBTRACT)) {
      terms = joined(summands(bound.operand(0)), negated(bound.operand(1)));
    } else if (bound.is(Operator.NEGATE)) {
      terms = negated(bound.operand(0));
    } else if (bound.is(Operator.MULTIPLY)) {
      terms = distributed(summands(bound.operand(0)), summands(bound.operand(1)));
    } else if (bound.is(Operator.DIVIDE)) {
      Term divisor = real(bound.operand(1).ground());
      terms =
          Lists.mapped(summands(bound.operand(0)), each -> made(Operator.DIVIDE, each, divisor));
    } else if (bound.calls(Intrinsic.SUM) && bound.readsList()) {
      // A sum over data stays a loop, as all its terms read the same cells.
      terms = sum(bound.terms(MAX_TERMS));
    } else if (bound.calls(Intrinsic.MEAN) && bound.readsList()) {
      terms = mean(bound.terms(MAX_TERMS));
    }
    return terms != null ? terms : List.of(real(bound.ground()));
  }

  List<Term> negated(ScopedTerm bound) {
    return Lists.mapped(summands(bound), each -> made(Operator.NEGATE, each));
  }

  private @Nullable List<Term> distributed(List<Term> left, List<Term> right) {
    List<Term> fewer = left.size() <= right.size() ? left : right;
    List<Term> more = left.size() <= right.size() ? right : left;
    if (fewer.size() > FEW) {
      return null;
    }
    Term sum = fewer.isEmpty() ? ZERO : fewer.get(0);
    for (int k = 1; k < fewer.size(); k++) {
      sum = made(Operator.ADD, sum, fewer.get(k));
    }
    Term multiplier = sum;
    // An infinite multiplier would meet terms that are 0 or cancel.
    boolean infinite =
        Terms.any(
            multiplier,
            part ->
                part instanceof Term.Constant known
                    && known.value() instanceof Num number
                    && number.value().isInfinite());
    return infinite ? null : Lists.mapped(more, each -> made(Operator.MULTIPLY, multiplier, each));
  }

  private @Nullable List<Term> sum(@Nullable List<ScopedTerm.Turn> turns) {
    if (turns == null) {
      return null;
    }
    List<Term> terms = new ArrayList<>();
    for (ScopedTerm.Turn turn : turns) {
      for (Term each : summands(turn.inside())) {
        terms.add(
            Terms.isTrue(turn.guard()) ? each : new Term.If(Type.REAL, turn.guard(), each, ZERO));
      }
    }
    return terms;
  }

  private @Nullable List<Term> mean(@Nullable List<ScopedTerm.Turn> turns) {
    if (turns == null
        || turns.isEmpty()
        || !turns.stream().allMatch(turn -> Terms.isTrue(turn.guard()))) {
      return null;
    }
    Term count = constant(turns.size());
    return Lists.mapped(
        Objects.requireNonNull(sum(turns)), each -> made(Operator.DIVIDE, each, count));
  }

  private Term made(Operator operator, Term... operands) {
    return Term.Primitive.of(span, Type.REAL, operator, operands);
  }

  /** A number as a real, and a condition as 1 or 0. */
  Term real(Term term) {
    if (term.type() == Type.BOOL) {
      return new Term.If(Type.REAL, term, constant(1), ZERO);
    }
    return term.type() == Type.REAL ? term : made(Operator.CONVERT, term);
  }

  private static Term constant(long whole) {
    return new Term.Constant(Type.REAL, Value.of(Real.of(whole)));
  }

  private static <T> List<T> joined(List<T> first, List<T> second) {
    List<T> both = new ArrayList<>(first);
    both.addAll(second);
    return both;
  }
}
