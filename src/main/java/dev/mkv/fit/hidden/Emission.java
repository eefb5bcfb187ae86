package dev.mkv.fit.hidden;

import dev.mkv.lang.value.LawFamily;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The family of a state's emission law, without the values of its parameters.
 *
 * @param arity how many numbers it takes: a named law's arguments, or a listed law's masses
 * @param outcomes for a listed law, which of its outcomes each label of the data is, or -1
 */
public record Emission(LawFamily kind, int arity, IntUnaryOperator outcomes) {

  public static Emission named(LawFamily kind, int arity) {
    return new Emission(kind, arity, label -> -1);
  }

  /** The law whose numbers begin at {@code from}, or null if they are outside its range. */
  @Nullable Density at(double[] numbers, int from) {
    double first = numbers[from];
    double last = numbers[from + arity - 1];
    if (!Double.isFinite(first + last)) {
      return null;
    }
    return switch (kind) {
      case NORMAL -> last > 0 ? new ContinuousEmissions.Normal(first, last) : null;
      case LOGNORMAL -> last > 0 ? new ContinuousEmissions.LogNormal(first, last) : null;
      case EXPONENTIAL -> last > 0 ? new ContinuousEmissions.Exponential(last) : null;
      case GAMMA -> first > 0 && last > 0 ? new ContinuousEmissions.GammaLaw(first, last) : null;
      case BETA -> first > 0 && last > 0 ? new ContinuousEmissions.Beta(first, last) : null;
      case WEIBULL -> first > 0 && last > 0 ? new ContinuousEmissions.Weibull(first, last) : null;
      case NEGATIVE_BINOMIAL ->
          first > 0 && last > 0 && last <= 1
              ? new DiscreteEmissions.NegativeBinomial(first, last)
              : null;
      case POISSON -> last >= 0 ? new DiscreteEmissions.Poisson(last) : null;
      case BINOMIAL -> last >= 0 && last <= 1 ? new DiscreteEmissions.Binomial(first, last) : null;
      case GEOMETRIC -> last > 0 && last <= 1 ? new DiscreteEmissions.Geometric(last) : null;
      case LISTED -> DiscreteEmissions.Listed.of(numbers, from, arity);
    };
  }

  /** Sets, for each of the law's numbers, about the change that one observation could show. */
  void scales(double[] numbers, int from, double[] scales) {
    double first = numbers[from];
    double last = numbers[from + arity - 1];
    for (int k = from; k < from + arity; k++) {
      scales[k] =
          switch (kind) {
            case NORMAL, LOGNORMAL, EXPONENTIAL -> last;
            case GAMMA -> numbers[k] / Math.sqrt(1 + first);
            case BETA -> numbers[k] / Math.sqrt(1 + Math.min(first, last));
            case WEIBULL -> k == from ? first : last / first;
            case NEGATIVE_BINOMIAL ->
                k == from
                    ? first / Math.sqrt(1 + first * (1 - last))
                    : last * Math.sqrt((1 - last) / first);
            case BINOMIAL -> Math.sqrt(last * (1 - last) / first);
            case GEOMETRIC -> last * Math.sqrt(1 - last);
            case POISSON, LISTED -> Math.sqrt(numbers[k]);
          };
    }
  }

  /** What the law's {@link Density} takes for a symbol: its number, or which outcome it is. */
  double argument(ObservationSeries series, int symbol) {
    return kind == LawFamily.LISTED
        ? outcomes.applyAsInt(series.labels[symbol])
        : series.values[symbol];
  }
}
