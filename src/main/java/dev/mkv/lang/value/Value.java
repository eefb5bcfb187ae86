package dev.mkv.lang.value;

import dev.mkv.numeric.real.Real;
import java.util.List;

/**
 * A value of the language. Values are immutable, though some work their parts out when asked.
 *
 * <p>The checker has proved each use right, so the conversions here cannot meet the wrong kind. The
 * plain values spell out equals and hashCode, because the generated ones slow the JVM's start.
 */
public interface Value {
  static Value of(long whole) {
    return new Int(whole);
  }

  static Value of(Real real) {
    return new Num(real.simplest());
  }

  static Value of(boolean truth) {
    return truth ? Bool.TRUE : Bool.FALSE;
  }

  static Value of(String text) {
    return new Text(text);
  }

  static Value of(List<Value> items) {
    return new Sequence(items);
  }

  default long asLong() {
    throw new IllegalStateException("not an int");
  }

  default Real asReal() {
    return Real.of(asLong());
  }

  default boolean asBoolean() {
    return this == Bool.TRUE;
  }

  default String asText() {
    throw new IllegalStateException("not a string");
  }

  /** The members of a list, a set or a tuple. */
  default List<Value> items() {
    throw new IllegalStateException("not a collection");
  }

  /** {@code value.name}. */
  default Value field(String name) {
    throw new IllegalStateException("no field " + name);
  }

  /** {@code value[keys]}. */
  default Value at(List<Value> keys) {
    throw new IllegalStateException("not indexed");
  }
}
