package dev.mkv.lang.syntax;

import java.util.List;

/** A type as it was written. */
public sealed interface TypeName {
  record Word(Span span, String text) implements TypeName {}

  /** A word with a type in parentheses after it, as in {@code law(real)}. */
  record Applied(Word word, TypeName argument) implements TypeName {}

  record ListOf(TypeName element) implements TypeName {}

  record SetOf(TypeName element) implements TypeName {}

  record Tuple(List<TypeName> items) implements TypeName {}

  record Fields(List<String> names, List<TypeName> types) implements TypeName {}
}
