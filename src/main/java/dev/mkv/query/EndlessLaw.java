package dev.mkv.query;

/** A distribution with too many outcomes to list, of which the likely ones can be drawn. */
public interface EndlessLaw extends ApproximableLaw {
  /** Some outcomes with their probabilities, which are all of them if it is {@code whole}. */
  record Part(String heading, String outcomeName, Support support, boolean whole) {}

  /** A part that holds enough of the law for a plot. */
  Part likelyPart();
}
