package dev.mkv.numeric.solve.spectral;

import static dev.mkv.numeric.real.Real.ROUNDOFF;

import dev.mkv.base.Monitor;
import dev.mkv.numeric.sparse.IntList;

/** A real square matrix with a radius for each entry. */
record DenseEnclosure(double[][] centres, double[][] radii) {
  static final String STAGE = "finding eigenvalues";

  /** The entries that balancing may go through, over all its sweeps. */
  private static final double BALANCING_WORK = 5e7;

  private static final double BALANCED = 1e-4;

  DenseEnclosure(int size) {
    this(new double[size][size], new double[size][size]);
  }

  int size() {
    return centres.length;
  }

  void set(int row, int column, double centre, double radius) {
    centres[row][column] = centre;
    radii[row][column] = radius;
  }

  DenseEnclosure transposed() {
    var other = new DenseEnclosure(size());
    for (int i = 0; i < size(); i++) {
      for (int j = 0; j < size(); j++) {
        other.set(j, i, centres[i][j], radii[i][j]);
      }
    }
    return other;
  }

  /** The exponent of the largest entry. */
  int magnitude() {
    double most = Double.MIN_NORMAL;
    for (double[] row : centres) {
      for (double entry : row) {
        most = Math.max(most, Math.abs(entry));
      }
    }
    return Math.getExponent(most);
  }

  /** The similar matrix D^-1 A D with D = 2^exponents, divided by 2^magnitude. */
  DenseEnclosure scaled(int[] exponents, int magnitude) {
    var other = new DenseEnclosure(size());
    for (int i = 0; i < size(); i++) {
      for (int j = 0; j < size(); j++) {
        if (centres[i][j] != 0 || radii[i][j] != 0) {
          int power = exponents[j] - exponents[i] - magnitude;
          double radius = Math.scalb(radii[i][j], power) + Double.MIN_NORMAL;
          other.set(i, j, Math.scalb(centres[i][j], power), radius);
        }
      }
    }
    return other;
  }

  /**
   * Exponents for {@link #scaled} that give each row about the length of its column, by Osborne's
   * iteration. This undoes the ill-conditioning that comes of a drift.
   */
  int[] balance(Monitor monitor) {
    int size = size();
    double[][] scaled = scaled(new int[size], magnitude()).centres;
    int[][] linked = new int[size][];
    double work = size;
    for (int i = 0; i < size; i++) {
      linked[i] = linkedTo(i);
      work += linked[i].length;
    }
    double[] logs = new double[size];
    double change = 1;
    for (int sweep = 0;
        change > BALANCED && sweep < Math.min(BALANCING_WORK / work, 4.0 * size * size);
        sweep++) {
      monitor.progress(STAGE, Double.NaN);
      change = 0;
      for (int i = 0; i < size; i++) {
        double log = StrictMath.log(balanceRow(scaled, i, linked[i]));
        logs[i] += log;
        change = Math.max(change, Math.abs(log));
      }
    }
    int[] exponents = new int[size];
    for (int i = 0; i < size; i++) {
      exponents[i] = (int) Math.round(logs[i] / StrictMath.log(2));
    }
    return exponents;
  }

  private int[] linkedTo(int state) {
    var linked = new IntList();
    for (int j = 0; j < size(); j++) {
      if (j != state && (centres[state][j] != 0 || centres[j][state] != 0)) {
        linked.add(j);
      }
    }
    return linked.toArray();
  }

  private static double balanceRow(double[][] matrix, int i, int[] linked) {
    double row = 0;
    double column = 0;
    for (int j : linked) {
      row += matrix[i][j] * matrix[i][j];
      column += matrix[j][i] * matrix[j][i];
    }
    if (Math.min(row, column) < Double.MIN_NORMAL) {
      return 1;
    }
    double factor = Math.sqrt(Math.sqrt(row) / Math.sqrt(column));
    for (int j : linked) {
      matrix[i][j] /= factor;
      matrix[j][i] *= factor;
    }
    return factor;
  }

  /** Adds at least the size of each entry of (A - value) x, for every A within the radii. */
  void addResidual(Eigenvalue value, ComplexVector x, double[] into) {
    double[] sizes = x.sizes();
    for (int i = 0; i < into.length; i++) {
      double re = value.im() * x.im()[i] - value.re() * x.re()[i];
      double im = -value.im() * x.re()[i] - value.re() * x.im()[i];
      double rounded = 3 * value.size() * sizes[i];
      double doubt = Double.MIN_NORMAL;
      for (int j = 0; j < into.length; j++) {
        double entry = centres[i][j];
        if (entry != 0 || radii[i][j] != 0) {
          re += entry * x.re()[j];
          im += entry * x.im()[j];
          rounded += Math.abs(entry) * sizes[j] + Math.abs(re) + Math.abs(im);
          doubt += radii[i][j] * sizes[j];
        }
      }
      into[i] += 1.001 * (Math.abs(re) + Math.abs(im) + ROUNDOFF * rounded + doubt);
    }
  }
}
