package dev.mkv.library.arithmetic;

import dev.mkv.base.Failure;
import dev.mkv.base.Words;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Notation;
import dev.mkv.lang.value.Sequence;
import dev.mkv.lang.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A parameter, or an entry of one that is a list, as {@code derivative} names it: "p", "q[0]" or
 * "w[1][2]".
 *
 * @param path the positions that lead to the entry
 */
record ParameterEntry(String name, List<Integer> path) {
  private static final Pattern POSITION = Pattern.compile("\\[ *(\\d{1,9}) *] *");

  static ParameterEntry parse(String text) {
    int bracket = text.indexOf('[');
    if (bracket < 0) {
      return new ParameterEntry(text, List.of());
    }
    String name = text.substring(0, bracket).strip();
    List<Integer> path = new ArrayList<>();
    Matcher position = POSITION.matcher(text);
    for (int at = bracket; at < text.length(); at = position.end()) {
      if (!position.region(at, text.length()).lookingAt()) {
        throw new Failure(
            Notation.quoted(text) + " does not name an entry of a list",
            "write each position as a whole number from 0 in its own brackets, as in \""
                + name
                + "[0]\" or \""
                + name
                + "[1][2]\"; `join` makes such a string in a loop");
      }
      path.add(Integer.valueOf(position.group(1)));
    }
    return new ParameterEntry(name, path);
  }

  /**
   * The type of the entry in a parameter of some type, or null if that has too few levels of lists.
   */
  @Nullable Type typeIn(Type parameter) {
    Type type = parameter;
    for (int level = 0; type != null && level < path.size(); level++) {
      type = type instanceof Type.ListOf list ? list.element() : null;
    }
    return type;
  }

  /**
   * A parameter's value with a function applied to the entry. Fails if a list has no such position.
   */
  Value changedIn(Value parameter, UnaryOperator<Value> change) {
    return changed(parameter, 0, change);
  }

  private Value changed(Value value, int level, UnaryOperator<Value> change) {
    if (level == path.size()) {
      return change.apply(value);
    }
    if (!(value instanceof Sequence)) {
      return value;
    }
    List<Value> items = new ArrayList<>(value.items());
    int position = path.get(level);
    if (position >= items.size()) {
      throw new Failure(
          "there is no `"
              + this
              + "`, as `"
              + new ParameterEntry(name, path.subList(0, level))
              + "` has "
              + Words.count(items.size(), "item"),
          items.isEmpty()
              ? "give the parameter a longer list"
              : "its positions run from 0 to " + (items.size() - 1));
    }
    items.set(position, changed(items.get(position), level + 1, change));
    return Value.of(items);
  }

  @Override
  public String toString() {
    return name + String.join("", Lists.mapped(path, position -> "[" + position + "]"));
  }
}
