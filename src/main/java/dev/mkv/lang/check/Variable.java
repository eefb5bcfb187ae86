package dev.mkv.lang.check;

import org.jspecify.annotations.Nullable;

/** One declaration of a name. Two declarations of the same name are different variables. */
public final class Variable {
  private final String name;
  private final Type type;
  private final @Nullable Term definition;

  public Variable(String name, Type type) {
    this(name, type, null);
  }

  Variable(String name, Type type, @Nullable Term definition) {
    this.definition = definition;
    this.name = name;
    this.type = type;
  }

  public String name() {
    return name;
  }

  public Type type() {
    return type;
  }

  public Term read() {
    return new Term.Read(this);
  }

  /** The term that a statement of the script gave it, if one did. */
  public @Nullable Term definition() {
    return definition;
  }
}
