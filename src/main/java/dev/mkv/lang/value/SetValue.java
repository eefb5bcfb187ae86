package dev.mkv.lang.value;

import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A set, which remembers the order in which its members were written. */
public final class SetValue implements Value {
  private final Set<Value> members;
  private final List<Value> items;

  public SetValue(Collection<Value> given) {
    members = new LinkedHashSet<>(given);
    if (members.size() > 1 && members.iterator().next() instanceof SetValue) {
      Set<Set<Value>> seen = new HashSet<>();
      members.removeIf(inner -> !seen.add(((SetValue) inner).members));
    }
    items = List.copyOf(members);
    ValueOrder.requireDistinct(items);
  }

  @Override
  public List<Value> items() {
    return items;
  }

  boolean has(Value value) {
    return members.contains(value);
  }

  /**
   * The order counts here, since it orders a chain's states. {@link ValueOrder#equal} ignores it.
   */
  @Override
  public boolean equals(Object other) {
    return other instanceof SetValue that && items.equals(that.items);
  }

  @Override
  public int hashCode() {
    return members.hashCode();
  }
}
