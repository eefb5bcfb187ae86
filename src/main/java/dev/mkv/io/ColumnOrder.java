package dev.mkv.io;

import java.math.BigDecimal;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tells from the names of two columns which is the later. */
final class ColumnOrder {
  private static final Pattern DIGITS = Pattern.compile("\\d{1,9}");

  /** As {@code t-3}, whose hyphen may be a minus sign. */
  private static final Pattern COUNTDOWN = Pattern.compile("\\D*-\\d{1,3}");

  private ColumnOrder() {}

  /** 1 if the second is later, -1 if it is earlier, and 0 if the names leave that open. */
  static int rise(String first, String second) {
    DateText earlier = date(first);
    DateText later = date(second);
    if (earlier != null && later != null) {
      double dayFirst = Math.signum(later.localSeconds(true) - earlier.localSeconds(true));
      double monthFirst = Math.signum(later.localSeconds(false) - earlier.localSeconds(false));
      return (int)
          (Double.isNaN(dayFirst)
              ? monthFirst
              : Double.isNaN(monthFirst) || dayFirst == monthFirst ? dayFirst : 0);
    }
    if (!words(first).equalsIgnoreCase(words(second)) || COUNTDOWN.matcher(first).matches()) {
      return 0;
    }
    int rise = byNumbers(numbers(first), numbers(second));
    BigDecimal from = decimal(first);
    BigDecimal to = decimal(second);
    return from == null || to == null || to.compareTo(from) == rise ? rise : 0;
  }

  /**
   * The date in a column's name, which may be a month as a spreadsheet writes it, such as Dec-23.
   */
  private static @Nullable DateText date(String name) {
    DateText date = DateText.parse(name);
    return date != null || Spelling.firstWord(name).isEmpty() ? date : DateText.parse("1-" + name);
  }

  private static @Nullable BigDecimal decimal(String name) {
    String rest = Spelling.trim(name.substring(Spelling.firstWord(name).length()));
    return rest.isEmpty() || !Spelling.isDigit(rest.charAt(0))
        ? null
        : NumberParser.parse(rest, '.');
  }

  private static String words(String name) {
    return DIGITS.matcher(name).replaceAll("0");
  }

  private static List<String> numbers(String name) {
    return DIGITS.matcher(name).results().map(MatchResult::group).toList();
  }

  /** A year decides, and so does the only number that differs, or the first after a year. */
  private static int byNumbers(List<String> first, List<String> second) {
    int[] differing =
        IntStream.range(0, first.size()).filter(k -> !first.get(k).equals(second.get(k))).toArray();
    for (int k : differing) {
      if (differing.length == 1 || first.get(k).length() == 4 || first.get(0).length() == 4) {
        return Integer.compare(Integer.parseInt(second.get(k)), Integer.parseInt(first.get(k)));
      }
    }
    return 0;
  }
}
