package dev.mkv;

import dev.mkv.lang.value.AbridgedTable;
import dev.mkv.lang.value.Bool;
import dev.mkv.lang.value.EndlessList;
import dev.mkv.lang.value.Int;
import dev.mkv.lang.value.Label;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Notation;
import dev.mkv.lang.value.Num;
import dev.mkv.lang.value.RecordValue;
import dev.mkv.lang.value.Reportable;
import dev.mkv.lang.value.Sequence;
import dev.mkv.lang.value.SetValue;
import dev.mkv.lang.value.Text;
import dev.mkv.lang.value.Tuple;
import dev.mkv.lang.value.Value;
import dev.mkv.numeric.real.ExactReal;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Reals;
import dev.mkv.runtime.ErrorBoundary;
import java.math.BigInteger;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * A value, in the shape that its JSON has: a number, a bool, a string, a list or a record.
 *
 * <p>What {@code exact} gives is a string in JSON. Here a formula is a string too, and a fraction
 * is a number that can also be read as one.
 *
 * <p>Asking for another shape throws an {@link IllegalStateException}.
 */
public final class Result {
  /** What a value is made of. Distributions, matrices, fits and the like are records. */
  public enum Shape {
    NUMBER,
    BOOL,
    STRING,
    LIST,
    RECORD
  }

  private final ErrorBoundary boundary;
  private final Value value;

  Result(ErrorBoundary boundary, Value value) {
    this.boundary = boundary;
    this.value = value;
  }

  /** Which of the methods here can read it. */
  public Shape shape() {
    if (isNumber() || value instanceof Bool) {
      return isNumber() ? Shape.NUMBER : Shape.BOOL;
    }
    if (value instanceof Text || value instanceof Label || isExact()) {
      return Shape.STRING;
    }
    return isCollection(value) ? Shape.LIST : Shape.RECORD;
  }

  /** A number. */
  public double asDouble() {
    return read("a number", isNumber(), () -> Num.shown(value).value());
  }

  /** How far a number can be from the truth; for anything else, the most for any number in it. */
  public double bound() {
    return boundary.guard(() -> boundOf(value));
  }

  /** A whole number. */
  public long asLong() {
    boolean whole = isNumber() && value.asReal() instanceof Rational exact && exact.isWhole();
    return read("a whole number", whole, () -> Reals.floor(value.asReal()));
  }

  /** A bool. */
  public boolean asBoolean() {
    return read("a bool", value instanceof Bool, value::asBoolean);
  }

  /** Whether it is a fraction or a formula from {@code exact}. */
  public boolean isExact() {
    return value instanceof Num number && number.value().isExact();
  }

  /** The numerator of an exact fraction in lowest terms. */
  public BigInteger numerator() {
    return fraction().numerator();
  }

  /** The denominator of an exact fraction in lowest terms, which is positive. */
  public BigInteger denominator() {
    return fraction().denominator();
  }

  private Rational fraction() {
    boolean fits = value instanceof Int || (isExact() && isNumber());
    return read("an exact fraction", fits, () -> (Rational) value.asReal());
  }

  /** A string, the name of a state, or an exact value as a script would write it. */
  public String asString() {
    if (isExact()) {
      return toString();
    }
    return read("a string", value instanceof Text || value instanceof Label, value::asText);
  }

  /** The items of a list, a set or a tuple. */
  public List<Result> asList() {
    return read(
        "a list",
        isCollection(value),
        () -> Lists.lazy(value.items().size(), k -> part(() -> value.items().get(k))));
  }

  /** The fields of a record, in order. A distribution has "states" and "probabilities". */
  public Map<String, Result> asMap() {
    Value data = boundary.guard(() -> value instanceof Reportable answer ? answer.data() : value);
    RecordValue fields = read("a record", data instanceof RecordValue, () -> (RecordValue) data);
    Map<String, Result> map = new LinkedHashMap<>();
    fields.names().forEach(name -> map.put(name, new Result(boundary, fields.field(name))));
    return Collections.unmodifiableMap(map);
  }

  /** One field of {@link #asMap}. */
  public Result field(String name) {
    Map<String, Result> fields = asMap();
    Result field = fields.get(name);
    if (field == null) {
      throw new IllegalStateException("there is no field " + name + ", only " + fields.keySet());
    }
    return field;
  }

  /** The whole value as a Long, a Double, a Boolean, a String, or a List or Map of such. */
  public Object toHostValue() {
    return switch (shape()) {
      case NUMBER -> value instanceof Int ? (Number) asLong() : (Number) asDouble();
      case BOOL -> asBoolean();
      case STRING -> asString();
      case LIST -> asList().stream().map(Result::toHostValue).toList();
      case RECORD -> {
        Map<String, Object> fields = new LinkedHashMap<>();
        asMap().forEach((name, field) -> fields.put(name, field.toHostValue()));
        yield fields;
      }
    };
  }

  /** The value on one line, as a script would write it. */
  @Override
  public String toString() {
    return boundary.guard(() -> Notation.of(value));
  }

  private boolean isNumber() {
    return value instanceof Int
        || (value instanceof Num number && !ExactReal.isFormula(number.value()))
        || (value instanceof Label label && label.isNumeric());
  }

  private static boolean isCollection(Value value) {
    return value instanceof Sequence || value instanceof Tuple || value instanceof SetValue;
  }

  private Result part(Supplier<Value> part) {
    return new Result(boundary, boundary.guard(part));
  }

  private <T> T read(String shape, boolean fits, Supplier<T> reading) {
    if (!fits) {
      throw new IllegalStateException(this + " is not " + shape);
    }
    return boundary.guard(reading);
  }

  private static double boundOf(Value value) {
    if (value instanceof Reportable answer) {
      return boundOf(answer.data());
    }
    double most =
        value instanceof Num number && !number.value().isExact() ? number.shown().bound() : 0;
    for (Value part :
        value instanceof RecordValue fields
            ? fields.values()
            : isCollection(value) && !EndlessList.isEndless(value)
                ? AbridgedTable.of(value).items()
                : List.<Value>of()) {
      most = Math.max(most, boundOf(part));
    }
    return most;
  }
}
