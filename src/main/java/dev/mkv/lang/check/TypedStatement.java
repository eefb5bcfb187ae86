package dev.mkv.lang.check;

import dev.mkv.lang.syntax.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A typed statement. */
public sealed interface TypedStatement {
  Span span();

  record Define(Span span, Variable variable, Term value) implements TypedStatement {}

  /** A {@code param}, whose value may come from outside. */
  record Input(Span span, Variable variable, @Nullable Term byDefault) implements TypedStatement {}

  record Declare(Span span, Variable variable, ChainDefinition chain) implements TypedStatement {}

  /** Prints a value, and keeps it in {@code variable}. */
  record Print(Span span, Variable variable, Term value) implements TypedStatement {}

  /** An assertion, and the sides of its comparison to show if it fails. */
  record Assert(Span span, Term condition, List<Term.Argument> sides) implements TypedStatement {}
}
