package dev.mkv.lang.value;

import java.util.ArrayList;
import java.util.List;

/** A record: values under names, in order. */
public record RecordValue(List<String> names, List<Value> values) implements Value {
  public static RecordValue of(List<String> names, Value... values) {
    return new RecordValue(names, List.of(values));
  }

  /** Its fields, followed by those of another record. */
  public RecordValue with(RecordValue more) {
    List<String> allNames = new ArrayList<>(names);
    List<Value> allValues = new ArrayList<>(values);
    allNames.addAll(more.names);
    allValues.addAll(more.values);
    return new RecordValue(allNames, allValues);
  }

  /** The same record with another value under one of its names. */
  public RecordValue replacing(String name, Value value) {
    List<Value> changed = new ArrayList<>(values);
    changed.set(names.indexOf(name), value);
    return new RecordValue(names, changed);
  }

  @Override
  public Value field(String name) {
    return values.get(names.indexOf(name));
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof RecordValue that
        && names.equals(that.names)
        && values.equals(that.values);
  }

  @Override
  public int hashCode() {
    return Sequence.hash(values);
  }
}
