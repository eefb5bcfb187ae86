package dev.mkv.io;

import dev.mkv.numeric.chain.TimeKind;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Reads PRISM's explicit transitions: perhaps {@code # Transitions (DTMC)}, then the numbers of
 * states and transitions, and then lines {@code i j x} or, in row form, {@code i x:j x:j}. States
 * count from 0. Action labels are passed over, and moves that differ only in them add up.
 *
 * <p>Storm writes the same lines {@code i j x}, below the one word {@code dtmc} or {@code ctmc}.
 */
final class PrismTransitions {
  private static final String HEADING = "# TRANSITIONS (";
  private static final String NO_CHOICES =
      "a Markov chain has no choices: fix a strategy, and export the chain that it" + " induces";

  private final WordLines lines;
  private final StoredMatrixBuilder entries;

  /** The moves that stand on several lines of one state, each as its source and its target. */
  final Set<List<Integer>> repeated = new HashSet<>();

  /** For each target, 1 more than the last source that had a move to it. */
  private int[] lastSource = new int[0];

  PrismTransitions(WordLines lines, StoredMatrixBuilder entries) {
    this.lines = lines;
    this.entries = entries;
  }

  /**
   * Whether the lines start by saying that they hold rates. It reads no further than their first
   * word.
   */
  static boolean statesRates(WordLines lines) throws IOException {
    while (lines.next() && lines.startsWith('#')) {
      if (lines.text().toUpperCase(Locale.ROOT).equals(HEADING + "CTMC)")) {
        return true;
      }
    }
    return lines.size() == 1 && lines.word(0).toUpperCase(Locale.ROOT).equals("CTMC");
  }

  void read() throws IOException {
    while (lines.next() && lines.startsWith('#')) {
      String comment = lines.text().toUpperCase(Locale.ROOT);
      if (comment.startsWith(HEADING) && comment.endsWith(")")) {
        modelType(comment.substring(HEADING.length(), comment.length() - 1));
      }
    }
    if (lines.size() == 1 && Character.isLetter(lines.word(0).charAt(0))) {
      modelType(lines.word(0).toUpperCase(Locale.ROOT));
      storm();
      return;
    }
    if (lines.size() == 3 || lines.size() == 4) {
      throw lines.failure(
          "a first line of "
              + lines.size()
              + " numbers marks a decision process (an MDP or a POMDP)",
          NO_CHOICES + "; a chain's file starts with its numbers of states and transitions");
    }
    lines.require(2, 2, "the numbers of states and transitions");
    long header = lines.line();
    long promised = lines.whole(lines.word(1));
    entries.states(entries.numbered(lines.whole(lines.word(0)), 0), StoredMatrix.Shape.EDGES);
    entries.declareRows(header);
    long count = 0;
    while (lines.nextData('#')) {
      int from = lines.state(lines.word(0), 0);
      count += lines.size() == 1 || lines.word(1).indexOf(':') >= 0 ? row(from) : transition(from);
    }
    lines.requireCount(count, promised, header);
  }

  /** The states are those up to the highest that any line has. */
  private void storm() throws IOException {
    lines.nextData('#');
    do {
      lines.require(3, 4, "a source, a target and a weight");
      entries.numberStatesUpTo(Math.max(lines.whole(lines.word(0)), lines.whole(lines.word(1))));
      transition(lines.state(lines.word(0), 0));
    } while (lines.nextData('#'));
  }

  private void modelType(String type) {
    if (!type.equals("DTMC") && !type.equals("CTMC")) {
      throw lines.failure(
          "this model is of the type "
              + Spelling.quote(type)
              + ", and only a DTMC or a CTMC is a chain",
          type.contains("MDP") ? NO_CHOICES : "export a DTMC or a CTMC");
    }
    entries.requireTime(type.equals("DTMC") ? TimeKind.DISCRETE : TimeKind.CONTINUOUS, "");
  }

  private int transition(int from) {
    lines.require(3, 4, "a source, a target, a weight and perhaps an action");
    if (lines.size() == 4 && Spelling.isDigit(lines.word(3).charAt(0))) {
      throw lines.failure("a line of four numbers is a choice of an MDP", NO_CHOICES);
    }
    add(from, lines.word(1), lines.word(2));
    return 1;
  }

  private int row(int from) {
    for (int k = 1; k < lines.size(); k++) {
      String[] parts = lines.word(k).split(":", 3);
      if (parts.length < 2) {
        throw lines.failure(
            Spelling.quote(lines.word(k)) + " is not a weight and a target",
            "write each as in `0.5:3`");
      }
      add(from, parts[1], parts[0]);
    }
    return lines.size() - 1;
  }

  private void add(int from, String target, String weight) {
    int to = lines.state(target, 0);
    entries.add(from, to, lines.amount(weight), lines.line());
    if (to >= lastSource.length) {
      lastSource = Arrays.copyOf(lastSource, Math.max(entries.labels().size(), 2 * to));
    }
    if (lastSource[to] == from + 1) {
      repeated.add(List.of(from, to));
    }
    lastSource[to] = from + 1;
  }
}
