package dev.mkv.io;

import dev.mkv.base.Failure;
import dev.mkv.base.Words;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Goes through the lines of a file whose numbers are parted by spaces. */
final class WordLines {
  private static final int LONGEST_WHOLE = 18;

  private final BufferedReader reader;
  private final StoredMatrixBuilder entries;
  private final List<String> words = new ArrayList<>();
  private String text = "";
  private long line;

  WordLines(BufferedReader reader, StoredMatrixBuilder entries) {
    this.reader = reader;
    this.entries = entries;
  }

  /** Moves to the next line that is not blank. At the end it gives false, and has no words. */
  boolean next() throws IOException {
    words.clear();
    while (words.isEmpty()) {
      String read = reader.readLine();
      if (read == null) {
        return false;
      }
      line++;
      text = Spelling.trim(read);
      split();
    }
    return true;
  }

  /** As {@link #next}, past the lines that start with {@code comment}. */
  boolean nextData(char comment) throws IOException {
    boolean found = next();
    while (found && startsWith(comment)) {
      found = next();
    }
    return found;
  }

  private void split() {
    int start = 0;
    for (int at = 0; at <= text.length(); at++) {
      if (at == text.length() || Spelling.isPadding(text.charAt(at))) {
        if (at > start) {
          words.add(text.substring(start, at));
        }
        start = at + 1;
      }
    }
  }

  boolean startsWith(char first) {
    return !words.isEmpty() && text.charAt(0) == first;
  }

  String text() {
    return text;
  }

  long line() {
    return line;
  }

  int size() {
    return words.size();
  }

  String word(int k) {
    return words.get(k);
  }

  /** Refuses a line that has not from {@code least} to {@code most} words. */
  void require(int least, int most, String form) {
    if (size() < least || size() > most) {
      throw failure(
          size() == 0
              ? "the file ends too soon"
              : Spelling.quote(text) + " has " + Words.count(size(), "item"),
          "write " + form + ", parted by spaces");
    }
  }

  long whole(String word) {
    if (word.isEmpty()
        || word.length() > LONGEST_WHOLE
        || NumberParser.afterDigits(word, 0) < word.length()) {
      throw failure(
          Spelling.quote(word) + " is not a count or an index",
          "write a whole number in plain digits");
    }
    return Long.parseLong(word);
  }

  /** The state that a word gives, where states are counted from {@code first}. */
  int state(String word, int first) {
    long state = whole(word) - first;
    int states = entries.labels().size();
    if (state < 0 || state >= states) {
      throw failure(
          "there is no state " + word,
          "this format counts from "
              + first
              + ", so the states are "
              + first
              + " to "
              + (states - 1 + first));
    }
    return (int) state;
  }

  int amount(String word) {
    int amount = entries.amounts.parse(word);
    if (amount < 0) {
      throw failure(
          Spelling.quote(word) + " is not a number below 1e300",
          "write a weight such as 0.5 or 5.6e-6");
    }
    return amount;
  }

  /** Refuses a file that has not as many entries as its header promised. */
  void requireCount(long found, long promised, long headerLine) {
    if (found != promised) {
      throw entries.failure(
          headerLine,
          "this line announces "
              + Words.count(promised, "weight")
              + ", but the file has "
              + Words.grouped(found),
          found < promised
              ? "the file may be cut short: copy or export it again"
              : "correct the count");
    }
  }

  Failure failure(String fault, String remedy) {
    return entries.failure(Math.max(1, line), fault, remedy);
  }
}
