package dev.mkv.fit.likelihood;

import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The estimates that determine a fitted chain, and how they vary from one sample to another. */
public interface SamplingDistribution {
  List<Real> estimates();

  /** False for an estimate that a boundary holds still. */
  boolean varies(int k);

  /** The variance of the linear function of the estimates that has this gradient. */
  Real variance(List<Real> gradient);

  /** An estimate, moved by so many of its standard errors. */
  default Real moved(int k, double errors) {
    List<Real> estimates = estimates();
    List<Real> gradient = new ArrayList<>(Collections.nCopies(estimates.size(), Rational.ZERO));
    gradient.set(k, Rational.ONE);
    return Rational.of(estimates.get(k).value() + errors * Math.sqrt(variance(gradient).value()));
  }

  /**
   * Counts, as though they were independent and Poisson. A function of their shares then has the
   * variance that it has under multinomial sampling.
   */
  static SamplingDistribution ofCounts(List<Real> counts) {
    return new SamplingDistribution() {
      @Override
      public List<Real> estimates() {
        return counts;
      }

      @Override
      public boolean varies(int k) {
        return true;
      }

      /** A count moves on the log scale, so that it stays positive. */
      @Override
      public Real moved(int k, double errors) {
        double count = counts.get(k).value();
        return Rational.of(count * Math.exp(errors / Math.sqrt(count))).ball();
      }

      @Override
      public Real variance(List<Real> gradient) {
        Real sum = Rational.ZERO;
        for (int k = 0; k < counts.size(); k++) {
          Real slope = gradient.get(k).isZero() ? Rational.ZERO : gradient.get(k).ball();
          sum = sum.plus(slope.times(slope).times(counts.get(k)));
        }
        return sum;
      }
    };
  }

  /** The estimates of one distribution, followed by those of another that is independent of it. */
  static SamplingDistribution joined(SamplingDistribution first, SamplingDistribution second) {
    List<Real> both = new ArrayList<>(first.estimates());
    int split = both.size();
    both.addAll(second.estimates());
    return new SamplingDistribution() {
      @Override
      public List<Real> estimates() {
        return both;
      }

      @Override
      public boolean varies(int k) {
        return k < split ? first.varies(k) : second.varies(k - split);
      }

      @Override
      public Real moved(int k, double errors) {
        return k < split ? first.moved(k, errors) : second.moved(k - split, errors);
      }

      @Override
      public Real variance(List<Real> gradient) {
        return first
            .variance(gradient.subList(0, split))
            .plus(second.variance(gradient.subList(split, both.size())));
      }
    };
  }
}
