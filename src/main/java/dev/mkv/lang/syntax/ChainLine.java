package dev.mkv.lang.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A line between the braces of a chain or of counts. */
public sealed interface ChainLine {
  Span span();

  /** The name after {@code on}, if the line has one. */
  default Expr.@Nullable Name event() {
    return null;
  }

  record States(Span span, List<Expr> items, @Nullable Expr where) implements ChainLine {}

  /** Makes the chain a decision process. */
  record Action(Span span, Expr.Name name, Expr collection, @Nullable Expr where)
      implements ChainLine {}

  record Start(Span span, List<Branch> branches) implements ChainLine {}

  record Reachable(Span span, Expr from) implements ChainLine {}

  record Let(Span span, Expr.Name name, Expr value) implements ChainLine {}

  record Absorbing(Span span, List<Expr> items) implements ChainLine {}

  record BirthDeath(Span span, Expr.@Nullable Name event, boolean birth, Expr weight)
      implements ChainLine {}

  record Matrix(Span span, Expr rows) implements ChainLine {}

  /** {@code normalize}, or else {@code rounded}. */
  record Scaling(Span span, boolean normalize) implements ChainLine {}

  /** Makes the chain a sampler, whose stationary law is proportional to {@code weight}. */
  record Sampler(Span span, Method method, Expr weight) implements ChainLine {}

  /** How a sampler moves. */
  enum Method {
    METROPOLIS,
    BARKER,
    GIBBS,
    SWEEP;

    /** Whether the chain's rules propose its moves. */
    public boolean proposes() {
      return this == METROPOLIS || this == BARKER;
    }
  }

  /** A part that other chains make up: {@code part name = chains}. */
  record Part(Span span, Expr.Name name, Expr chains) implements ChainLine {}

  /** A part that is written in place. */
  record WrittenPart(Span span, Expr.Name name, List<ChainLine> lines) implements ChainLine {}

  record Together(Span span, List<Expr.Name> events) implements ChainLine {}

  record Emit(Span span, Expr law) implements ChainLine {}

  record Rule(
      Span span,
      Expr.@Nullable Name event,
      @Nullable Expr source,
      @Nullable Expr guard,
      List<Branch> branches)
      implements ChainLine {}

  /** A line that could not be read, and the names that it may have meant to declare. */
  record Broken(Span span, List<String> names) implements ChainLine {}

  record Branch(Span span, Expr target, @Nullable Expr weight, List<Expr.Loop> loops) {}
}
