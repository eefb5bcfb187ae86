package dev.mkv.numeric.polynomial;

import dev.mkv.base.Monitor;

/** An unknown in a polynomial. Two symbols with the same name are the same unknown. */
public final class Symbol implements Comparable<Symbol> {
  /** Where an unknown lies. The ends are left out. */
  public enum Range {
    UNIT,
    POSITIVE,
    ANY
  }

  final String name;
  final Range range;
  private final Monitor monitor;

  /** Long arithmetic in the unknown reports to {@code monitor}, which can stop it. */
  public Symbol(String name, Range range, Monitor monitor) {
    this.name = name;
    this.range = range;
    this.monitor = monitor;
  }

  void tick() {
    monitor.progress("working out formulas", Double.NaN);
  }

  /** One of a series of arbitrary values for it, from 0 to 2^31. */
  long arbitrary(long draw) {
    long mixed = (name.hashCode() + draw * 0x632BE59BD9B4E019L) * 0x9E3779B97F4A7C15L;
    return ((mixed ^ mixed >>> 29) * 0xBF58476D1CE4E5B9L) >>> 33;
  }

  @Override
  public int compareTo(Symbol other) {
    return name.compareTo(other.name);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Symbol that && name.equals(that.name);
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }

  @Override
  public String toString() {
    return name;
  }
}
