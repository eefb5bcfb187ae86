package dev.mkv.lang.value;

/** The {@code ?} given for a parameter. */
public enum Unknown implements Value {
  PARAMETER
}
