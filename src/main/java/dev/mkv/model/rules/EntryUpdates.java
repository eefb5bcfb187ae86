package dev.mkv.model.rules;

import dev.mkv.base.Failure;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Sequence;
import dev.mkv.lang.value.Value;
import java.util.ArrayList;
import java.util.List;

/** Sets the entries of lists, at any depth, for one move. Two updates of one entry must agree. */
final class EntryUpdates {
  private record Entry(int variable, List<Long> path) {}

  private final List<Entry> earlier = new ArrayList<>();

  /** A variable's value with the part at a path replaced. */
  Value set(int variable, Value before, List<Long> path, Value value) {
    Value after = replaced(before, path, value);
    for (Entry entry : earlier) {
      // Where one part holds the other, the smaller must be the same before and after.
      List<Long> longer = entry.path.size() > path.size() ? entry.path : path;
      int shared = Math.min(entry.path.size(), path.size());
      if (entry.variable == variable
          && entry.path.subList(0, shared).equals(path.subList(0, shared))
          && !part(before, longer).equals(part(after, longer))) {
        throw new Failure(
            "this update gives entry " + name(longer) + " two different values",
            "keep the positions apart, with `if`");
      }
    }
    earlier.add(new Entry(variable, path));
    return after;
  }

  private static String name(List<Long> path) {
    return path.size() == 1
        ? path.get(0).toString()
        : String.join("", Lists.mapped(path, k -> "[" + k + "]"));
  }

  private static Value part(Value whole, List<Long> path) {
    Value part = whole;
    for (long position : path) {
      part = ((Sequence) part).get(position);
    }
    return part;
  }

  private static Value replaced(Value whole, List<Long> path, Value value) {
    if (path.isEmpty()) {
      return value;
    }
    long position = path.get(0);
    Value entry = replaced(((Sequence) whole).get(position), path.subList(1, path.size()), value);
    List<Value> items = new ArrayList<>(whole.items());
    items.set((int) position, entry);
    return Value.of(items);
  }
}
