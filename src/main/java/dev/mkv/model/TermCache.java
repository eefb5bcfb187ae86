package dev.mkv.model;

import dev.mkv.base.LruCache;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.value.Int;
import dev.mkv.lang.value.Num;
import dev.mkv.lang.value.Value;
import dev.mkv.numeric.real.Ball;
import dev.mkv.numeric.real.Rational;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Remembers the last few results, keyed by the terms that were evaluated and the values that they
 * read.
 */
public final class TermCache<T> {
  /** Terms are told apart by identity, and values by equality. */
  public static final class Key {
    /** The key of work that may come out otherwise the next time. It matches none. */
    public static final Key UNREPEATABLE = new Key(List.of(), List.of());

    private final List<Term> terms;
    private final List<Value> values;

    /** A hash of its plain numbers, which tells most members of a family apart at once. */
    private final int hash;

    public Key(List<Term> terms, List<Value> values) {
      this.terms = terms;
      this.values = values;
      int mixed = 0;
      for (Value value : values) {
        boolean plain =
            value instanceof Int
                || (value instanceof Num number
                    && (number.value() instanceof Rational || number.value() instanceof Ball));
        mixed = 31 * mixed + (plain ? value.hashCode() : 0);
      }
      hash = mixed;
    }

    public static Key of(Value... values) {
      return new Key(List.of(), List.of(values));
    }

    /** The key of work that depends on both, in this order. */
    public Key and(Key other) {
      if (equals(UNREPEATABLE) || other.equals(UNREPEATABLE)) {
        return UNREPEATABLE;
      }
      List<Term> allTerms = new ArrayList<>(terms);
      allTerms.addAll(other.terms);
      List<Value> allValues = new ArrayList<>(values);
      // The lengths keep what belongs to one key from passing for a part of the other.
      allValues.addAll(other.values);
      allValues.addAll(List.of(Value.of(terms.size()), Value.of(values.size())));
      return new Key(allTerms, allValues);
    }

    @SuppressWarnings("ReferenceEquality") // Identity spares a walk through a tree or a long list.
    private boolean matches(Key other) {
      boolean same =
          hash == other.hash
              && this != UNREPEATABLE
              && other != UNREPEATABLE
              && terms.size() == other.terms.size()
              && values.size() == other.values.size();
      for (int k = 0; same && k < terms.size(); k++) {
        same = terms.get(k) == other.terms.get(k);
      }
      for (int k = 0; same && k < values.size(); k++) {
        same = values.get(k) == other.values.get(k) || values.get(k).equals(other.values.get(k));
      }
      return same;
    }
  }

  private record Entry<T>(Key key, T result) {}

  private final LruCache<Entry<T>> entries;

  public TermCache(int capacity) {
    entries = new LruCache<>(capacity);
  }

  public T get(Key key, Supplier<T> compute) {
    return entries.get(entry -> entry.key.matches(key), () -> new Entry<>(key, compute.get()))
        .result;
  }
}
