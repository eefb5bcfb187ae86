package dev.mkv.io;

import dev.mkv.base.Failure;
import dev.mkv.numeric.chain.TimeKind;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a saved file says of itself, as in {@code (mkv 1 continuous)}: the version of its layout
 * and, for a chain, the kind of time. Every later release must read every earlier version.
 */
public record VersionMark(@Nullable TimeKind time) {
  public static final int VERSION = 1;

  private static final String OPENING = "(mkv ";

  /** The mark that a text ends with, or null. */
  static @Nullable VersionMark in(String text, String file) {
    if (!isIn(text)) {
      return null;
    }
    int start = text.toLowerCase(Locale.ROOT).lastIndexOf(OPENING);
    String[] words = text.substring(start + OPENING.length(), text.length() - 1).split(" ", 2);
    requireVersion(words[0], file);
    return new VersionMark(words.length == 1 ? null : time(words[1], file));
  }

  static boolean isIn(String text) {
    return text.endsWith(")") && text.toLowerCase(Locale.ROOT).contains(OPENING);
  }

  static void requireVersion(String version, String file) {
    if (!version.equals(Integer.toString(VERSION))) {
      throw new Failure(
          file
              + " was saved in version "
              + Spelling.quote(version)
              + " of the format, and this mkv reads version "
              + VERSION,
          "read it with a newer mkv");
    }
  }

  static TimeKind time(String word, String file) {
    for (TimeKind time : TimeKind.values()) {
      if (time.word().equalsIgnoreCase(word)) {
        return time;
      }
    }
    throw new Failure(
        file + " gives its time as " + Spelling.quote(word), "write `discrete` or `continuous`");
  }

  String text() {
    return OPENING + VERSION + (time == null ? "" : " " + time.word()) + ")";
  }
}
