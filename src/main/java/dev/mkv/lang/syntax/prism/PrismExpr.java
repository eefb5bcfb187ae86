package dev.mkv.lang.syntax.prism;

import dev.mkv.lang.syntax.Span;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression of a PRISM model or property, as it was written. */
public sealed interface PrismExpr {
  Span span();

  /** A number, which is {@code whole} if it was written with no point or exponent. */
  record Numeral(Span span, BigDecimal value, boolean whole) implements PrismExpr {}

  record Truth(Span span, boolean value) implements PrismExpr {}

  record Identifier(Span span, String text) implements PrismExpr {}

  /** The name of a label, a property or a reward structure, without its quotes. */
  record QuotedName(Span span, String text) implements PrismExpr {}

  /** A prefix operator, a function, or {@code ?} with its three operands. */
  record Application(Span span, String function, List<PrismExpr> operands) implements PrismExpr {}

  /**
   * Operands joined by infix operators of one precedence, which apply from the left. A long run is
   * one node, so that nothing recurses along it.
   */
  record Infix(Span span, List<PrismExpr> operands, List<String> operators) implements PrismExpr {}

  /** One of X, F and G with one operand, or one of U, W and R with two. */
  record Temporal(Span span, String operator, List<PathLimit> limits, List<PrismExpr> operands)
      implements PrismExpr {}

  /** One of C, I and S inside the brackets of R, with its time if it has one. */
  record RewardPath(Span span, String operator, @Nullable PrismExpr time) implements PrismExpr {}

  /**
   * One of the operators P, R, S and T.
   *
   * @param optimum "min", "max" or nothing
   * @param bound what its value is compared with, or null for {@code =?}
   */
  record OperatorQuery(
      Span span,
      String operator,
      @Nullable PrismExpr structure,
      String optimum,
      @Nullable Comparand bound,
      PrismExpr path)
      implements PrismExpr {}

  record StateFilter(Span span, Identifier kind, PrismExpr value, @Nullable PrismExpr states)
      implements PrismExpr {}

  /** A construct that is recognised only to be refused by its name. */
  record NotRead(Span span, String construct) implements PrismExpr {}

  /** The right side of a comparison, such as {@code <= 5}. */
  record Comparand(String relation, PrismExpr value) {}

  /**
   * A limit on a path.
   *
   * @param measure "time", "steps", "rew" or a word that means nothing
   */
  record PathLimit(
      Span span, String measure, @Nullable PrismExpr structure, List<Comparand> ends) {}
}
