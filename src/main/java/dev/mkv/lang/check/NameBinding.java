package dev.mkv.lang.check;

import dev.mkv.lang.syntax.Statement;
import org.jspecify.annotations.Nullable;

/** What a name stands for. */
sealed interface NameBinding {
  /**
   * A value. {@code kind} tells the names of a chain apart, and is CONSTANT for all other names.
   */
  record Bound(Term term, Type.Kind kind) implements NameBinding {
    Bound(Term term) {
      this(term, Type.Kind.CONSTANT);
    }
  }

  /** A name that a {@code states} line or counts declared, which stands for its own text. */
  record StateName(String text) implements NameBinding {}

  /**
   * A user's function.
   *
   * @param checked its typed form, or null if it takes a chain and so is checked at each call
   */
  record Fn(Statement.Fn declaration, Scope scope, FunctionChecker.@Nullable Checked checked)
      implements NameBinding {}

  /** A name that exists, but cannot be used here. */
  record Forbidden(String reason, String remedy) implements NameBinding {}

  /** A name whose declaration has an error. */
  record Broken() implements NameBinding {}
}
