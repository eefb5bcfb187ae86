package dev.mkv.base;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Helpers for the wording of messages: counts, lists and spelling suggestions. */
public final class Words {
  private static final int MAX_LISTED = 8;

  private Words() {}

  /** Gives "1 state" or "1,024 states". */
  public static String count(long n, String noun) {
    String ending = n == 1 ? "" : noun.endsWith("s") ? "es" : "s";
    return grouped(n) + " " + noun + ending;
  }

  /** Gives "1,024". */
  public static String grouped(long n) {
    var digits = new StringBuilder(Long.toString(n));
    for (int at = digits.length() - 3; at > (n < 0 ? 1 : 0); at -= 3) {
      digits.insert(at, ',');
    }
    return digits.toString();
  }

  /** Gives "a, b and c", or the first few and the number left out. */
  public static String list(Collection<String> items, String conjunction) {
    List<String> all = List.copyOf(items);
    if (all.size() > MAX_LISTED + 1) {
      String head = String.join(", ", all.subList(0, MAX_LISTED));
      return head + " " + conjunction + " " + grouped(all.size() - MAX_LISTED) + " more";
    }
    int last = all.size() - 1;
    return last < 1
        ? String.join("", all)
        : String.join(", ", all.subList(0, last)) + " " + conjunction + " " + all.get(last);
  }

  /** Gives "did you mean `x`?" if a candidate is close to {@code word}, else {@code otherwise}. */
  public static String suggest(String word, Iterable<String> candidates, String otherwise) {
    return closest(word, candidates).map(best -> "did you mean `" + best + "`?").orElse(otherwise);
  }

  /**
   * The first of the candidates nearest to {@code word}, if a typing slip could explain the
   * difference.
   */
  public static Optional<String> closest(String word, Iterable<String> candidates) {
    String typed = word.toLowerCase(Locale.ROOT);
    int allowed = typed.length() / 3;
    String best = null;
    for (String candidate : candidates) {
      if (!candidate.equals(word) && Math.abs(candidate.length() - typed.length()) <= allowed) {
        int edits = edits(typed, candidate.toLowerCase(Locale.ROOT));
        if (edits <= allowed) {
          best = candidate;
          allowed = edits - 1;
        }
      }
    }
    return Optional.ofNullable(best);
  }

  /** The edit distance in which swapping two neighbours is one edit. */
  private static int edits(String a, String b) {
    int[][] rows = new int[3][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      int[] row = rows[i % 3];
      int[] above = rows[(i + 2) % 3];
      row[0] = i;
      for (int j = 1; j <= b.length(); j++) {
        if (i == 0) {
          row[j] = j;
          continue;
        }
        int replace = above[j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        row[j] = Math.min(replace, Math.min(above[j], row[j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          row[j] = Math.min(row[j], rows[(i + 1) % 3][j - 2] + 1);
        }
      }
    }
    return rows[a.length() % 3][b.length()];
  }
}
