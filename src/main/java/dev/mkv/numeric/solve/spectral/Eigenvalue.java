package dev.mkv.numeric.solve.spectral;

import static dev.mkv.numeric.real.Real.ROUNDOFF;

import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.ArrayList;
import java.util.List;

/**
 * A disc that holds an eigenvalue. In a list of them, each holds one of its own.
 *
 * @param radius infinite if nothing is known
 */
public record Eigenvalue(double re, double im, double radius, Locus locus) {
  /** What is known exactly of where an eigenvalue lies. */
  public enum Locus {
    PLANE,
    REAL_LINE,
    UNIT_CIRCLE
  }

  static Eigenvalue real(double value, double radius) {
    return new Eigenvalue(value, 0, radius, Locus.REAL_LINE);
  }

  /** The number exp(2 pi i turn / period). */
  static Eigenvalue rootOfUnity(int turn, int period) {
    if (4L * turn % period == 0) {
      long quarter = 4L * turn / period;
      return quarter % 2 == 0
          ? real((double) (1 - quarter), 0)
          : new Eigenvalue(0, (double) (2 - quarter), 0, Locus.UNIT_CIRCLE);
    }
    double angle = 2 * Math.PI * (2L * turn > period ? turn - period : turn) / period;
    return new Eigenvalue(
        StrictMath.cos(angle), StrictMath.sin(angle), 16 * ROUNDOFF, Locus.UNIT_CIRCLE);
  }

  public Real realPart() {
    return Real.within(re, radius);
  }

  public Real imaginaryPart() {
    return isReal() ? Rational.ZERO : Real.within(im, radius);
  }

  public Real modulus() {
    if (locus == Locus.UNIT_CIRCLE) {
      return Rational.ONE;
    }
    return Real.within(size(), isReal() ? radius : radius + 4 * ROUNDOFF * (size() + radius));
  }

  public boolean isReal() {
    return locus == Locus.REAL_LINE;
  }

  /** The modulus of the centre. */
  public double size() {
    return StrictMath.hypot(re, im);
  }

  double distance(Eigenvalue other) {
    double across = re - other.re;
    double up = im - other.im;
    return Math.sqrt(across * across + up * up);
  }

  /** Whether the two discs may share a point. */
  boolean meets(Eigenvalue other) {
    return distance(other) <= (radius + other.radius) * (1 + 8 * ROUNDOFF);
  }

  Eigenvalue withRadius(double other) {
    return new Eigenvalue(re, im, other, locus);
  }

  /** This eigenvalue of a matrix that is multiplied by a power of two. */
  Eigenvalue scaled(double factor) {
    return new Eigenvalue(re * factor, im * factor, radius * factor + Double.MIN_NORMAL, locus);
  }

  /** All the numbers whose power of this degree is the eigenvalue. */
  List<Eigenvalue> roots(int degree) {
    List<Eigenvalue> roots = new ArrayList<>();
    double size = size();
    double length = StrictMath.pow(size, 1.0 / degree);
    double doubt = length * (radius / (size - radius) / degree * 1.001 + 1024 * ROUNDOFF);
    for (int turn = 0; turn < degree; turn++) {
      if (re == 1 && radius == 0) {
        roots.add(rootOfUnity(turn, degree));
      } else if (!(radius < size / 2)) {
        roots.add(
            new Eigenvalue(0, 0, 1.001 * StrictMath.pow(size + radius, 1.0 / degree), Locus.PLANE));
      } else if (isReal() && (2L * turn + (re < 0 ? 1 : 0)) % degree == 0) {
        roots.add(real(turn == 0 && re > 0 ? length : -length, doubt));
      } else {
        double angle = (StrictMath.atan2(Math.abs(im), re) + 2 * Math.PI * turn) / degree;
        double up = length * StrictMath.sin(angle);
        roots.add(
            new Eigenvalue(length * StrictMath.cos(angle), im < 0 ? -up : up, doubt, Locus.PLANE));
      }
    }
    return roots;
  }

  /** The largest radius. */
  static double widest(List<Eigenvalue> values) {
    double widest = 0;
    for (Eigenvalue value : values) {
      widest = Math.max(widest, value.radius);
    }
    return widest;
  }

  /** Puts an eigenvalue that theory gives in the place of the computed one that is nearest. */
  static void pin(List<Eigenvalue> values, Eigenvalue known) {
    int nearest = -1;
    for (int k = 0; k < values.size(); k++) {
      Eigenvalue value = values.get(k);
      if (value.meets(known)
          && value.locus != Locus.UNIT_CIRCLE
          && value.radius > 0
          && (nearest < 0 || value.distance(known) < values.get(nearest).distance(known))) {
        nearest = k;
      }
    }
    if (nearest < 0) {
      return;
    }
    Eigenvalue replaced = values.get(nearest);
    for (int k = 0; k < values.size(); k++) {
      // If this disc was the known one's, it must now hold what the replaced one held.
      Eigenvalue value = values.get(k);
      if (value.meets(known) && value.locus != Locus.UNIT_CIRCLE && value.radius > 0) {
        double radius = 1.001 * (value.radius + 2 * (replaced.radius + known.radius));
        Locus locus = replaced.isReal() ? value.locus : Locus.PLANE;
        values.set(k, new Eigenvalue(value.re, value.im, radius, locus));
      }
    }
    values.set(nearest, known);
  }
}
