package dev.mkv.fit.hidden;

import java.util.Arrays;
import org.apache.commons.numbers.gamma.Digamma;
import org.apache.commons.numbers.gamma.LogBeta;
import org.apache.commons.numbers.gamma.LogGamma;
import org.jspecify.annotations.Nullable;

/** The discrete laws that a state may emit. */
final class DiscreteEmissions {
  private static final double NEVER = Double.NEGATIVE_INFINITY;

  /** From here on four terms of Stirling's series are exact to rounding. */
  private static final int STIRLING = 30;

  private DiscreteEmissions() {}

  private static boolean isCount(double x) {
    return x >= 0 && x == Math.rint(x);
  }

  /** log of x^x e^-x / x!, the Poisson mass at its own mean, without cancellation. */
  private static double atOwnMean(double x) {
    if (x < STIRLING) {
      return x == 0 ? 0 : x * Math.log(x) - x - LogGamma.value(x + 1);
    }
    double square = 1 / (x * x);
    double series = 1.0 / 12 - square * (1.0 / 360 - square * (1.0 / 1260 - square / 1680));
    return -Math.log(2 * Math.PI * x) / 2 - series / x;
  }

  /** The log of a Poisson mass, in Loader's form, whose terms stay small for large counts. */
  private static double poisson(double x, double mean) {
    if (x == 0) {
      return -mean;
    }
    double excess = mean - x;
    double logRatio = 2 * mean > x ? Math.log1p(excess / x) : Math.log(mean / x);
    return atOwnMean(x) + x * logRatio - excess;
  }

  private static double poissonTerms(double x, double mean) {
    return 8 * Math.min(x, STIRLING) + Math.abs(poisson(x, mean)) + 2 * Math.abs(x - mean);
  }

  /** x / y, where 0 / 0 is 0. */
  private static double ratio(double x, double y) {
    return x == 0 ? 0 : x / y;
  }

  static final class Poisson implements Density {
    private final double mean;

    Poisson(double mean) {
      this.mean = mean;
    }

    @Override
    public double log(double x) {
      return isCount(x) ? poisson(x, mean) : NEVER;
    }

    @Override
    public void addScore(double x, double times, double[] byNumber, int at) {
      byNumber[at] += times * (x == 0 ? -1 : (x - mean) / mean);
    }

    @Override
    public void addDerivativeAtZero(double x, double times, double[] byNumber, int at) {
      byNumber[at] += x == 1 ? times : 0;
    }

    @Override
    public double terms(double x) {
      return poissonTerms(x, mean);
    }
  }

  /** Two Poisson counts, of successes and of failures, given their sum. */
  static final class Binomial implements Density {
    private final double n;
    private final double p;

    Binomial(double n, double p) {
      this.n = n;
      this.p = p;
    }

    @Override
    public double log(double x) {
      return isCount(x) && x <= n
          ? poisson(x, n * p) + poisson(n - x, n * (1 - p)) - atOwnMean(n)
          : NEVER;
    }

    @Override
    public void addScore(double x, double times, double[] byNumber, int at) {
      byNumber[at + 1] += times * (ratio(x, p) - ratio(n - x, 1 - p));
    }

    @Override
    public void addDerivativeAtZero(double x, double times, double[] byNumber, int at) {
      byNumber[at + 1] += p == 0 && x == 1 ? times * n : p == 1 && x == n - 1 ? -times * n : 0;
    }

    @Override
    public double terms(double x) {
      return poissonTerms(x, n * p) + poissonTerms(n - x, n * (1 - p)) + poissonTerms(n, n);
    }
  }

  static final class Geometric implements Density {
    private final double p;

    Geometric(double p) {
      this.p = p;
    }

    @Override
    public double log(double x) {
      return isCount(x) ? Math.log(p) + (x == 0 ? 0 : x * Math.log1p(-p)) : NEVER;
    }

    @Override
    public void addScore(double x, double times, double[] byNumber, int at) {
      byNumber[at] += times * (1 / p - ratio(x, 1 - p));
    }

    @Override
    public void addDerivativeAtZero(double x, double times, double[] byNumber, int at) {
      byNumber[at] -= x == 1 ? times : 0;
    }

    @Override
    public double terms(double x) {
      return -log(x);
    }
  }

  static final class NegativeBinomial implements Density {
    private final double r;
    private final double p;

    NegativeBinomial(double r, double p) {
      this.r = r;
      this.p = p;
    }

    /** The log of the binomial coefficient, through the beta function, which suits a large r. */
    private double logWays(double x) {
      return x == 0 ? 0 : -LogBeta.value(r, x) - Math.log(x);
    }

    private double logPath(double x) {
      return r * Math.log(p) + (x == 0 ? 0 : x * Math.log1p(-p));
    }

    @Override
    public double log(double x) {
      return isCount(x) ? logWays(x) + logPath(x) : NEVER;
    }

    @Override
    public void addScore(double x, double times, double[] byNumber, int at) {
      byNumber[at] += times * (digammaRise(x) + Math.log(p));
      byNumber[at + 1] += times * (r / p - ratio(x, 1 - p));
    }

    /** ψ(r + x) - ψ(r), summed where that is short, since the difference cancels for a large r. */
    private double digammaRise(double x) {
      if (x > STIRLING) {
        return Digamma.value(r + x) - Digamma.value(r);
      }
      double sum = 0;
      for (int k = 0; k < x; k++) {
        sum += 1 / (r + k);
      }
      return sum;
    }

    @Override
    public void addDerivativeAtZero(double x, double times, double[] byNumber, int at) {
      byNumber[at + 1] -= x == 1 ? times * r : 0;
    }

    @Override
    public double terms(double x) {
      return 4 * (2 + Math.abs(logWays(x)) + Math.log1p(x)) - logPath(x);
    }
  }

  /** A law given by its masses. It is asked about the position of an outcome, or -1 for none. */
  static final class Listed implements Density {
    private final double[] masses;

    private Listed(double[] masses) {
      this.masses = masses;
    }

    /** Null if a mass is negative. */
    static @Nullable Listed of(double[] numbers, int from, int count) {
      double[] masses = Arrays.copyOfRange(numbers, from, from + count);
      return HiddenChain.areWeights(masses) ? new Listed(masses) : null;
    }

    @Override
    public double log(double x) {
      return x < 0 ? NEVER : Math.log(masses[(int) x]);
    }

    @Override
    public void addScore(double x, double times, double[] byNumber, int at) {
      byNumber[at + (int) x] += times / masses[(int) x];
    }

    @Override
    public void addDerivativeAtZero(double x, double times, double[] byNumber, int at) {
      if (x >= 0) {
        byNumber[at + (int) x] += times;
      }
    }

    @Override
    public double terms(double x) {
      return Math.abs(log(x));
    }
  }
}
