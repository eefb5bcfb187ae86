package dev.mkv.fit.hidden;

import org.apache.commons.numbers.gamma.Digamma;
import org.apache.commons.numbers.gamma.LogBeta;
import org.apache.commons.numbers.gamma.LogGamma;

/** The continuous laws that a state may emit. */
final class ContinuousEmissions {
  private static final double NEVER = Double.NEGATIVE_INFINITY;

  private ContinuousEmissions() {}

  static final class Normal implements Density {
    private final double mean;
    private final double sd;
    private final double precision;
    private final double peak;

    Normal(double mean, double sd) {
      this.mean = mean;
      this.sd = sd;
      precision = 1 / sd;
      peak = -Math.log(sd) - Math.log(2 * Math.PI) / 2;
    }

    @Override
    public double log(double x) {
      double z = (x - mean) * precision;
      return peak - z * z / 2;
    }

    @Override
    public void addScore(double x, double times, double[] byNumber, int at) {
      double z = (x - mean) * precision;
      byNumber[at] += times * z * precision;
      byNumber[at + 1] += times * (z * z - 1) * precision;
    }

    @Override
    public double terms(double x) {
      double z = (x - mean) * precision;
      return 2 + Math.abs(peak) + z * z + Math.abs(z * x * precision);
    }

    @Override
    public double spread() {
      return sd;
    }
  }

  static final class LogNormal implements Density {
    private final Normal ofLog;

    LogNormal(double mu, double sigma) {
      ofLog = new Normal(mu, sigma);
    }

    @Override
    public double log(double x) {
      double log = Math.log(x);
      return x > 0 ? ofLog.log(log) - log : NEVER;
    }

    @Override
    public void addScore(double x, double times, double[] byNumber, int at) {
      ofLog.addScore(Math.log(x), times, byNumber, at);
    }

    @Override
    public double terms(double x) {
      double log = Math.log(x);
      return ofLog.terms(log) + Math.abs(log) + Math.abs(log - ofLog.mean) / ofLog.sd / ofLog.sd;
    }

    @Override
    public double spread() {
      return ofLog.sd * Math.exp(ofLog.mean);
    }
  }

  static final class Exponential implements Density {
    private final double rate;
    private final double peak;

    Exponential(double rate) {
      this.rate = rate;
      peak = Math.log(rate);
    }

    @Override
    public double log(double x) {
      return x >= 0 ? peak - rate * x : NEVER;
    }

    @Override
    public void addScore(double x, double times, double[] byNumber, int at) {
      byNumber[at] += times * (1 / rate - x);
    }

    @Override
    public double terms(double x) {
      return Math.abs(peak) + rate * x;
    }

    @Override
    public double spread() {
      return 1 / rate;
    }
  }

  static final class GammaLaw implements Density {
    private final double shape;
    private final double rate;
    private final double logGamma;
    private final double digamma;
    private final double logRate;

    GammaLaw(double shape, double rate) {
      this.shape = shape;
      this.rate = rate;
      logGamma = LogGamma.value(shape);
      digamma = Digamma.value(shape);
      logRate = Math.log(rate);
    }

    @Override
    public double log(double x) {
      return x > 0 ? (shape - 1) * Math.log(rate * x) - rate * x + logRate - logGamma : NEVER;
    }

    @Override
    public void addScore(double x, double times, double[] byNumber, int at) {
      byNumber[at] += times * (Math.log(rate * x) - digamma);
      byNumber[at + 1] += times * (shape / rate - x);
    }

    @Override
    public double terms(double x) {
      return (shape + 1) * (1 + Math.abs(Math.log(rate * x)))
          + rate * x
          + Math.abs(logRate)
          + Math.abs(logGamma);
    }

    @Override
    public double spread() {
      return Math.sqrt(shape) / rate;
    }
  }

  static final class Beta implements Density {
    private final double a;
    private final double b;
    private final double logBeta;
    private final double meanLog;
    private final double meanLogOfRest;

    Beta(double a, double b) {
      this.a = a;
      this.b = b;
      logBeta = LogBeta.value(a, b);
      meanLog = Digamma.value(a) - Digamma.value(a + b);
      meanLogOfRest = Digamma.value(b) - Digamma.value(a + b);
    }

    @Override
    public double log(double x) {
      return x > 0 && x < 1 ? (a - 1) * Math.log(x) + (b - 1) * Math.log1p(-x) - logBeta : NEVER;
    }

    @Override
    public void addScore(double x, double times, double[] byNumber, int at) {
      byNumber[at] += times * (Math.log(x) - meanLog);
      byNumber[at + 1] += times * (Math.log1p(-x) - meanLogOfRest);
    }

    @Override
    public double terms(double x) {
      return (a + 1) * (1 - Math.log(x)) + (b + 1) / (1 - x) + Math.abs(logBeta);
    }

    @Override
    public double spread() {
      return Math.sqrt(a * b / (a + b + 1)) / (a + b);
    }
  }

  static final class Weibull implements Density {
    private final double shape;
    private final double scale;
    private final double peak;

    Weibull(double shape, double scale) {
      this.shape = shape;
      this.scale = scale;
      peak = Math.log(shape / scale);
    }

    @Override
    public double log(double x) {
      if (x <= 0) {
        return x == 0 && shape == 1 ? peak : NEVER;
      }
      double log = Math.log(x / scale);
      return peak + (shape - 1) * log - Math.exp(shape * log);
    }

    @Override
    public void addScore(double x, double times, double[] byNumber, int at) {
      double log = x > 0 ? Math.log(x / scale) : 0;
      double hazard = Math.pow(x / scale, shape);
      byNumber[at] += times * (1 / shape + log * (1 - hazard));
      byNumber[at + 1] += times * shape * (hazard - 1) / scale;
    }

    @Override
    public double terms(double x) {
      double log = x > 0 ? Math.abs(Math.log(x / scale)) : 0;
      return Math.abs(peak) + (shape + 1) * (1 + log) * (1 + Math.pow(x / scale, shape));
    }

    /** Only a large shape can collapse, and this is the limit of the standard deviation there. */
    @Override
    public double spread() {
      return scale / shape * Math.PI / Math.sqrt(6);
    }
  }
}
