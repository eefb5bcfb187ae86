package dev.mkv.library.laws;

import static dev.mkv.library.call.Builtin.function;

import dev.mkv.base.Monitor;
import dev.mkv.lang.check.CallSite;
import dev.mkv.lang.check.Intrinsic;
import dev.mkv.lang.check.Signature;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Types;
import dev.mkv.lang.value.Distribution;
import dev.mkv.lang.value.ListedDistribution;
import dev.mkv.lang.value.Value;
import dev.mkv.library.call.Builtin;
import dev.mkv.library.call.Invocation;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The built-in {@code convolve}. A named law that is closed under sums stays a named law. */
final class Convolve {
  private static final String LAW = "law";

  private Convolve() {}

  static Builtin builtin() {
    return function("convolve", Signature.Parameter.any(LAW), Signature.Parameter.of("n", Type.INT))
        .is(Intrinsic.CONVOLVE)
        .help(
            "The law of the sum of n independent draws from a law of numbers. The law must be"
                + " discrete, normal, exponential or gamma.")
        .example("convolve(uniform(1..6), 2)[7]")
        .typed(Convolve::type, Convolve::run);
  }

  private static Type type(CallSite site) {
    if (site.type(LAW) instanceof Type.Law law
        && (law.outcome() == Type.INT || Types.isReal(law.outcome()))) {
      return new Type.Law(law.outcome() == Type.INT ? Type.INT : Type.REAL);
    }
    throw site.wrong(LAW, "a law of numbers");
  }

  private static Value run(Invocation call) {
    var law = (Distribution) call.value(LAW);
    long n = call.count("n");
    boolean whole = ((Type.Law) call.type(LAW)).outcome() == Type.INT;
    if (n <= 1) {
      return n == 1 ? law : Laws.constant(call, whole ? Value.of(0) : Value.of(Rational.ZERO));
    }
    Supplier<String> title = () -> Laws.title(call);
    Distribution.Formula formula = law.formula();
    Distribution sum = formula == null ? null : named(title, formula, n, call.monitor());
    if (sum != null) {
      return sum;
    }
    if (!(law instanceof ListedDistribution listed)) {
      throw call.error(
          LAW,
          "the sum of several draws from "
              + law.title()
              + " has no formula, and its outcomes cannot be listed",
          "multiply its `.mean` and `.variance` by n, or add up samples from `draw`");
    }
    return call.blaming(LAW, () -> new ConvolvedLaw(title, listed, n, whole, call.monitor()));
  }

  private static @Nullable Distribution named(
      Supplier<String> title, Distribution.Formula law, long n, Monitor monitor) {
    Real first = law.arguments().get(0);
    Real last = law.arguments().get(law.arguments().size() - 1);
    Real scaled = first.times(Real.of(n));
    return switch (law.kind()) {
      case POISSON -> Laws.poisson(title, scaled, monitor);
      case BINOMIAL -> Laws.binomial(title, Reals.floor(scaled), last, monitor);
      case GEOMETRIC -> Laws.negativeBinomial(title, Real.of(n), last, monitor);
      case NEGATIVE_BINOMIAL -> Laws.negativeBinomial(title, scaled, last, monitor);
      case NORMAL ->
          ContinuousLaws.normal(
              title,
              scaled,
              last.times(Reals.sqrt(Real.of(n))),
              () -> Reals.power(last, 2).times(Real.of(n)));
      case EXPONENTIAL -> ContinuousLaws.gamma(title, Real.of(n), last);
      case GAMMA -> ContinuousLaws.gamma(title, scaled, last);
      default -> null;
    };
  }
}
