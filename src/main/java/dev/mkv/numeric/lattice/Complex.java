package dev.mkv.numeric.lattice;

/** A complex number in doubles. */
record Complex(double re, double im) {
  static final Complex ONE = new Complex(1, 0);

  Complex plus(Complex other) {
    return new Complex(re + other.re, im + other.im);
  }

  Complex times(Complex other) {
    return new Complex(re * other.re - im * other.im, re * other.im + im * other.re);
  }

  Complex times(double factor) {
    return new Complex(re * factor, im * factor);
  }

  Complex over(Complex other) {
    return times(new Complex(other.re, -other.im))
        .times(1 / (other.re * other.re + other.im * other.im));
  }

  double abs() {
    return Math.sqrt(re * re + im * im);
  }

  Complex exp() {
    double size = Math.exp(re);
    return new Complex(size * Math.cos(im), size * Math.sin(im));
  }

  /** The exponential less 1, which keeps its digits near 0. */
  Complex expm1() {
    double grown = Math.expm1(re);
    double half = Math.sin(im / 2);
    double fall = 2 * half * half;
    return new Complex(grown * (1 - fall) - fall, (grown + 1) * Math.sin(im));
  }
}
