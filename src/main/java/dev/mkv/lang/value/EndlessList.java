package dev.mkv.lang.value;

import dev.mkv.base.Failure;
import java.util.AbstractList;
import java.util.function.Supplier;

/** An infinite list that is known by a description. It can be shown, but not gone through. */
public final class EndlessList extends AbstractList<Value> {
  private final String description;
  private final Supplier<Failure> refusal;

  /** Takes the failure of any attempt to read its items. */
  public EndlessList(String description, Supplier<Failure> refusal) {
    this.description = description;
    this.refusal = refusal;
  }

  /** A set of states with a description, such as "[0, 2, 3, ...]". */
  public static Value ofStates(String description) {
    return Value.of(
        new EndlessList(
            description,
            () ->
                new Failure(
                    "the list " + description + " has no end, so it cannot be gone through",
                    "ask about a finite part of the chain, with `restrict`")));
  }

  /** Whether a value is a list of this kind, or a range with no end. */
  public static boolean isEndless(Value value) {
    return value instanceof Sequence list
        && (list.items() instanceof EndlessList
            || (list.items() instanceof IntRange range && range.isEndless()));
  }

  String description() {
    return description;
  }

  @Override
  public Value get(int index) {
    throw refusal.get();
  }

  @Override
  public int size() {
    throw refusal.get();
  }

  @Override
  public boolean isEmpty() {
    return false;
  }
}
