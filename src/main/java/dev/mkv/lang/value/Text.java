package dev.mkv.lang.value;

import org.jspecify.annotations.Nullable;

/**
 * A string, which may be the name of a state.
 *
 * @param reason why a query gave it, which is shown beneath it and is no part of the value
 */
public record Text(String value, @Nullable String reason) implements Value {
  public Text(String value) {
    this(value, null);
  }

  @Override
  public String asText() {
    return value;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Text that && value.equals(that.value);
  }

  @Override
  public int hashCode() {
    return value.hashCode();
  }
}
