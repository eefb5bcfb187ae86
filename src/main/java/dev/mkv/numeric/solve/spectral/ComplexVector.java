package dev.mkv.numeric.solve.spectral;

import java.util.SplittableRandom;

/** Real and imaginary parts, which are changed in place. */
record ComplexVector(double[] re, double[] im) {
  ComplexVector(int size) {
    this(new double[size], new double[size]);
  }

  static ComplexVector random(int size, SplittableRandom random) {
    var vector = new ComplexVector(size);
    for (int i = 0; i < size; i++) {
      vector.re[i] = random.nextDouble(-1, 1);
    }
    return vector;
  }

  ComplexVector copy() {
    return new ComplexVector(re.clone(), im.clone());
  }

  /** The sum of the sizes of each entry's parts, which is at least its modulus. */
  double[] sizes() {
    double[] sizes = new double[re.length];
    for (int i = 0; i < sizes.length; i++) {
      sizes[i] = Math.abs(re[i]) + Math.abs(im[i]);
    }
    return sizes;
  }

  double modulus(int place) {
    return StrictMath.hypot(re[place], im[place]);
  }

  /** Divides all by the entry at a place, which becomes exactly 1. */
  ComplexVector pinned(int place) {
    double size = modulus(place);
    double cos = re[place] / size;
    double sin = im[place] / size;
    for (int i = 0; i < re.length; i++) {
      double turned = (re[i] * cos + im[i] * sin) / size;
      im[i] = (im[i] * cos - re[i] * sin) / size;
      re[i] = turned;
    }
    re[place] = 1;
    im[place] = 0;
    return this;
  }

  /** The first place where the entry times 2^exponent is, to six digits, of the largest modulus. */
  int peak(int[] exponents) {
    int peak = 0;
    for (int i = 1; i < re.length; i++) {
      if (Math.scalb(modulus(i), exponents[i] - exponents[peak]) > (1 + 1e-6) * modulus(peak)) {
        peak = i;
      }
    }
    return peak;
  }

  /** Scales the largest entry to 1. */
  ComplexVector normalised() {
    return pinned(peak(new int[re.length]));
  }
}
