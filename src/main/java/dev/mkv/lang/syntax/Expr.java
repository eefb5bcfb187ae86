package dev.mkv.lang.syntax;

import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression as it was written. */
public sealed interface Expr {
  Span span();

  record Name(Span span, String text) implements Expr {}

  /** A number, which is {@code whole} if it was written with no point and no exponent. */
  record Numeral(Span span, BigDecimal value, boolean whole) implements Expr {}

  record Quoted(Span span, String text) implements Expr {}

  record Truth(Span span, boolean value) implements Expr {}

  /** The {@code ?} that leaves a parameter unknown. */
  record Unknown(Span span) implements Expr {}

  /** One expression in parentheses. */
  record Group(Span span, Expr inner) implements Expr {}

  record Tuple(Span span, List<Expr> items) implements Expr {}

  record ListOf(Span span, List<Expr> items) implements Expr {}

  record SetOf(Span span, List<Expr> items) implements Expr {}

  /** Braces with {@code =} inside: a record, or in a rule an update of the state. */
  record Fields(Span span, List<Assignment> assignments) implements Expr {}

  record Comprehension(Span span, Expr element, List<Loop> loops, boolean set) implements Expr {}

  record Unary(Span span, String operator, Expr operand) implements Expr {
    /** The operator of {@code M(...record)}, which gives a record's fields as named arguments. */
    public static final String SPREAD = "...";

    public static ScriptError misplacedSpread(Span span) {
      return new ScriptError(
          span,
          "`...` gives a record's fields as arguments, and only to a chain or to a `fn`",
          "write it as in `M(...record, p = 0.1)`, or name the fields one by one");
    }
  }

  /** Arithmetic, {@code and} or {@code or}. */
  record Binary(Span span, String operator, Expr left, Expr right) implements Expr {}

  /** A chain such as {@code 0 < x <= N}, with one operator fewer than operands. */
  record Comparison(Span span, List<Expr> operands, List<String> operators) implements Expr {}

  record Range(Span span, Expr from, Expr to, @Nullable Expr by) implements Expr {}

  record If(Span span, Expr condition, Expr then, Expr otherwise) implements Expr {}

  record Match(Span span, Expr subject, List<Arm> arms) implements Expr {}

  record Index(Span span, Expr target, List<Expr> indices) implements Expr {}

  record Field(Span span, Expr target, Name name) implements Expr {}

  /** A call, or a query: a name with arguments, clauses or both. */
  record Call(Span span, Name name, List<Argument> arguments, List<Clause> clauses)
      implements Expr {}

  record Counts(Span span, List<ChainLine> lines) implements Expr {}

  record Assignment(Expr target, Expr value) {}

  record Argument(@Nullable Name name, Expr value) {}

  record Clause(Name name, Expr value) {}

  /** An arm of a match. With no key it is the {@code else}. */
  record Arm(@Nullable Expr key, Expr value) {}

  /** {@code for variable in source}, or with {@code ~} if {@code weighted}. */
  record Loop(Name variable, boolean weighted, Expr source, @Nullable Expr filter) {}
}
