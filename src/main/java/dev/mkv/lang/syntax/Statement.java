package dev.mkv.lang.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement as it was written. */
public sealed interface Statement {
  Span span();

  record Chain(
      Span span,
      Expr.Name name,
      boolean continuous,
      List<Parameter> parameters,
      List<ChainLine> lines)
      implements Statement {}

  record Let(Span span, Expr.Name name, Expr value) implements Statement {}

  record Param(Span span, Parameter parameter) implements Statement {}

  record Fn(Span span, Expr.Name name, List<Parameter> parameters, Expr body)
      implements Statement {}

  /** Imports a file, or else a module of the standard library. */
  record Import(Span span, String name, boolean file) implements Statement {}

  record Use(Span span, Expr chain) implements Statement {}

  record Assert(Span span, Expr condition) implements Statement {}

  record Print(Span span, Expr value) implements Statement {}

  /** A statement that could not be read, and the words in it, which it may have declared. */
  record Broken(Span span, List<String> words) implements Statement {}

  record Parameter(Expr.Name name, TypeName type, @Nullable Expr byDefault) {}
}
