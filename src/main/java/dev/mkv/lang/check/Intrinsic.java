package dev.mkv.lang.check;

/**
 * The mathematical meaning of a built-in, for those few that the compiler and the analyses of terms
 * understand. The built-in's declaration states it, so that nothing has to know its name.
 */
public enum Intrinsic {
  /** Any other built-in, which can only be called. */
  NONE,
  ABS,
  FLOOR,
  CEIL,
  ROUND,
  /** Its first argument, held between the second and the third. */
  CLAMP,
  SQRT,
  EXP,
  LOG,
  LOG10,
  SIN,
  COS,
  /** The function 1 / (1 + exp(-x)). */
  LOGISTIC,
  /** The function log(p / (1 - p)). */
  LOGIT,
  /** The least item of a collection. Several arguments are gathered into one list. */
  MIN,
  MAX,
  SUM,
  PRODUCT,
  MEAN,
  STANDARD_DEVIATION,
  LENGTH,
  /** A list with the items at two positions exchanged. */
  SWAP,
  /** The law with the argument p. */
  BERNOULLI,
  /** The law with the arguments n and p. */
  BINOMIAL,
  /** The law whose argument is its mean. */
  POISSON,
  /** The law on 0, 1, 2 and so on, with the argument p. */
  GEOMETRIC,
  /** The law of the failures before a number of successes, with the arguments r and p. */
  NEGATIVE_BINOMIAL,

  /** The law whose third argument is the number of items drawn. */
  HYPERGEOMETRIC,

  /** The law of a sum of independent draws, whose arguments are a law and the number of draws. */
  CONVOLVE;

  /** Whether it is a law that may have infinitely many outcomes, though its arguments have not. */
  public boolean isUnboundedLaw() {
    return this == POISSON || this == GEOMETRIC || this == NEGATIVE_BINOMIAL;
  }
}
