package dev.mkv.lang.value;

/** A value that can be called to give another member of its family: a chain. */
public interface Family extends Value {
  /** The member with some parameters changed. */
  Value member(RecordValue changes);
}
