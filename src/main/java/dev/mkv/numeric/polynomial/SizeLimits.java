package dev.mkv.numeric.polynomial;

import dev.mkv.base.Failure;
import dev.mkv.base.Words;

/** The limits on the size of exact numbers and formulas. */
public final class SizeLimits {
  /** One operation on a longer number than this is worth a report of progress. */
  public static final int LONG_BITS = 4096;

  private static final int MAX_DIGITS = 100_000;
  private static final double DIGITS_A_BIT = 0.30103;
  private static final int MAX_TERMS = 100_000;
  private static final int MAX_DEGREE = 10_000;
  private static final double MAX_PRODUCTS = 1e8;
  private static final String FEWER =
      "give some of the unknowns values, or ask about a smaller chain or a shorter time";

  private SizeLimits() {}

  /** Refuses a whole number of this length if it is too long. */
  public static void requireBits(double bits) {
    if (bits * DIGITS_A_BIT > MAX_DIGITS) {
      throw new Failure(
          "the exact answer needs numbers of more than "
              + Words.count(MAX_DIGITS, "digit")
              + ", which is the limit",
          "use simpler fractions, a smaller chain or a shorter time, or leave `exact` out");
    }
  }

  static void requireDegree(double degree) {
    if (degree > MAX_DEGREE) {
      throw tooLarge("powers above " + Words.grouped(MAX_DEGREE));
    }
  }

  static void requireTerms(long terms) {
    if (terms > MAX_TERMS) {
      throw tooLarge("more than " + Words.count(MAX_TERMS, "term"));
    }
  }

  static void requireProduct(int terms, int otherTerms) {
    if ((double) terms * otherTerms > MAX_PRODUCTS) {
      throw tooLarge(
          "a product of " + Words.grouped(terms) + " by " + Words.count(otherTerms, "term"));
    }
  }

  private static Failure tooLarge(String need) {
    return new Failure("the formula grows too large: it needs " + need, FEWER);
  }
}
