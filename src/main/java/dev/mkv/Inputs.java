package dev.mkv;

import dev.mkv.base.ControlCharacters;
import dev.mkv.base.Failure;
import dev.mkv.base.Words;
import dev.mkv.lang.check.Conversion;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Types;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.syntax.Source;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Notation;
import dev.mkv.lang.value.Num;
import dev.mkv.lang.value.Value;
import dev.mkv.runtime.HostValues;
import dev.mkv.runtime.Runner;
import dev.mkv.runtime.Settings;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Values for a script's {@code param}s. It is immutable, and copies what it is given.
 *
 * <p>A double is read as its decimal, so 0.1 is exactly a tenth.
 */
public final class Inputs {
  /** A value with its type, or else a text to be read as one. */
  private record Given(Term.@Nullable Constant value, String text) {}

  private final Map<String, Given> given;

  private Inputs(Map<String, Given> given) {
    this.given = given;
  }

  /** No values. */
  public static Inputs none() {
    return new Inputs(Map.of());
  }

  /** These values and an int. */
  public Inputs with(String name, long value) {
    return withHostValue(name, value);
  }

  /** These values and a real. */
  public Inputs with(String name, double value) {
    return withHostValue(name, value);
  }

  /** These values and a bool. */
  public Inputs with(String name, boolean value) {
    return withHostValue(name, value);
  }

  /** These values and a string. */
  public Inputs with(String name, String value) {
    return withHostValue(name, value);
  }

  /** These values and a matrix, for a {@code param} of type {@code [[real]]}. */
  public Inputs with(String name, double[][] rows) {
    return with(name, List.of(rows));
  }

  /**
   * These values and a list, such as observed paths. Its items are numbers, booleans or strings, or
   * lists or arrays of them, all of one type; a map with string keys is a record, and a list serves
   * as a tuple.
   *
   * @throws IllegalArgumentException if they are not
   */
  public Inputs with(String name, List<?> items) {
    return withHostValue(name, items);
  }

  /** These values and anything that {@link #with(String, List)} takes as an item. */
  public Inputs withHostValue(String name, Object value) {
    Term.Constant constant = HostValues.read(value);
    return plus(name, new Given(constant, ""));
  }

  /** These values and one in mkv's syntax, such as {@code [1/3, 2/3]}. A string needs no quotes. */
  public Inputs withWritten(String name, String text) {
    return plus(name, new Given(null, text));
  }

  private Inputs plus(String name, Given input) {
    Map<String, Given> more = new LinkedHashMap<>(given);
    more.put(name, input);
    return new Inputs(more);
  }

  /** Each value as text, for the constants of a PRISM model. */
  Map<String, String> texts() {
    Map<String, String> texts = new LinkedHashMap<>();
    given.forEach(
        (name, input) -> {
          Term.Constant constant = input.value;
          if (constant == null) {
            texts.put(name, input.text);
          } else {
            texts.put(
                name,
                constant.value() instanceof Num number
                    ? number.value().toString()
                    : Notation.of(constant.value()));
          }
        });
    return texts;
  }

  /** The value of each param that is given one. */
  Map<Variable, Value> bind(List<Variable> params, Settings settings, Runner runner) {
    List<String> names = Lists.mapped(params, Variable::name);
    for (String name : given.keySet()) {
      if (!names.contains(name)) {
        String known = names.isEmpty() ? "it declares none" : "it has " + Words.list(names, "and");
        throw new IllegalArgumentException(
            ControlCharacters.escaped(
                "the script has no param `" + name + "`; " + Words.suggest(name, names, known)));
      }
    }
    Map<Variable, Value> values = new HashMap<>();
    for (Variable param : params) {
      Given input = given.get(param.name());
      if (input != null) {
        values.put(param, read(param, input, settings, runner));
      }
    }
    return values;
  }

  private static Value read(Variable param, Given input, Settings settings, Runner runner) {
    Term.Constant value = input.value;
    String problem;
    try {
      if (value == null) {
        var source = new Source(param.name(), input.text, settings.files().workingDirectory());
        return param.type() == Type.STRING && !input.text.startsWith("\"")
            ? Value.of(input.text)
            : runner.evaluateAlone(settings.checker().value(source, param.type()));
      }
      value = HostValues.withTuples(value, param.type());
      if (Types.fits(value.type(), param.type())) {
        return Conversion.convert(value.value(), param.type());
      }
      problem = "that is " + Types.describe(value.type());
    } catch (Failure | ScriptError wrong) {
      problem = wrong.getMessage();
    }
    String shown = value == null ? input.text : Notation.of(value.value(), 3);
    throw new IllegalArgumentException(
        ControlCharacters.escaped(
            "the param `"
                + param.name()
                + "` is "
                + Types.describe(param.type())
                + ", and cannot be `"
                + shown
                + "`: "
                + problem));
  }
}
