package dev.mkv.io;

import dev.mkv.base.Failure;
import dev.mkv.base.Monitor;
import dev.mkv.base.Words;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Rational;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the files of a {@link PrismExport}, in the formats that the appendix of PRISM's manual
 * gives.
 */
final class PrismExportReader {
  private static final Pattern REWARD_NAME = Pattern.compile("#\\s*Reward structure:?\\s*\"(.*)\"");
  private static final Pattern LABEL = Pattern.compile("(\\d+)=\"([^\"]+)\"");

  private final String name;
  private final String stem;
  private final Function<String, Path> files;
  private final Monitor monitor;
  private List<String> states = List.of();
  private Set<List<Integer>> repeated = Set.of();

  /** Makes something of the lines of one file. */
  private interface LineReading<T> {
    T from(WordLines lines, StoredMatrixBuilder entries) throws IOException;
  }

  PrismExportReader(String name, Function<String, Path> files, Monitor monitor) {
    this.name = name;
    this.files = files;
    this.monitor = monitor;
    stem = name.substring(0, name.lastIndexOf('.'));
  }

  PrismExport read() {
    boolean rates = read(name, false, (lines, entries) -> PrismTransitions.statesRates(lines));
    StoredMatrix moves =
        read(
            name,
            rates,
            (lines, entries) -> {
              var transitions = new PrismTransitions(lines, entries);
              transitions.read();
              repeated = transitions.repeated;
              return entries.finish();
            });
    states = moves.labels();
    List<PrismExport.ExportedRewards> rewards = new ArrayList<>();
    if (hasRewards(stem)) {
      rewards.add(rewards(stem, moves));
    } else {
      for (int k = 1; hasRewards(stem + k) && !exists(stem + k + ".tra"); k++) {
        rewards.add(rewards(stem + k, moves));
      }
    }
    return new PrismExport(
        moves,
        rates ? TimeKind.CONTINUOUS : TimeKind.DISCRETE,
        exists(stem + ".sta")
            ? read(stem + ".sta", false, (lines, entries) -> variables(lines))
            : List.of(),
        exists(stem + ".lab")
            ? read(stem + ".lab", false, (lines, entries) -> labels(lines))
            : Map.of(),
        rewards);
  }

  private boolean exists(String file) {
    return Files.exists(files.apply(file));
  }

  private boolean hasRewards(String start) {
    return exists(start + ".srew") || exists(start + ".trew");
  }

  private <T> T read(String file, boolean rates, LineReading<T> reading) {
    var options =
        new ChainFile.Options(
            rates ? WeightedGraph.Kind.RATE : WeightedGraph.Kind.PROBABILITY,
            false,
            false,
            ChainFile.Columns.UNNAMED,
            Set.of());
    var entries = new StoredMatrixBuilder(file, options, monitor);
    if (!states.isEmpty()) {
      entries.states(states, StoredMatrix.Shape.EDGES);
    }
    return FileBytes.read(
        files.apply(file),
        file,
        monitor,
        source -> {
          try (BufferedReader text = source.openText()) {
            return reading.from(new WordLines(text, entries), entries);
          }
        });
  }

  private List<PrismExport.ExportedVariable> variables(WordLines lines) throws IOException {
    lines.nextData('#');
    List<String> names = lines.size() == 0 ? List.of() : tuple(lines, lines.text());
    if (names.isEmpty()
        || Set.copyOf(names).size() < names.size()
        || !names.stream().allMatch(each -> each.matches("[A-Za-z_]\\w*"))) {
      throw lines.failure(
          "the first line does not name distinct variables", "write their names as in `(x,y)`");
    }
    long[][] values = new long[names.size()][states.size()];
    boolean[] bool = new boolean[names.size()];
    var seen = new BitSet();
    for (int count = 0; lines.nextData('#'); count++) {
      monitor.progress("reading the states", (double) count / states.size());
      int colon = Math.max(0, lines.text().indexOf(':'));
      int state = lines.state(lines.text().substring(0, colon).strip(), 0);
      List<String> row = tuple(lines, lines.text().substring(colon + 1).strip());
      if (row.size() != names.size() || seen.get(state)) {
        throw lines.failure(
            seen.get(state)
                ? "the state " + state + " is listed twice"
                : "this state has " + Words.count(row.size(), "value"),
            "list each state once, with a value for each of " + Words.list(names, "and"));
      }
      seen.set(state);
      for (int k = 0; k < row.size(); k++) {
        bool[k] = count == 0 ? row.get(k).equals("true") || row.get(k).equals("false") : bool[k];
        values[k][state] = value(lines, row.get(k), bool[k]);
      }
    }
    if (seen.cardinality() < states.size()) {
      throw lines.failure(
          "the state " + seen.nextClearBit(0) + " of " + name + " is not listed",
          "the file may be cut short: export the files again, all at once");
    }
    return IntStream.range(0, names.size())
        .mapToObj(k -> new PrismExport.ExportedVariable(names.get(k), bool[k], values[k]))
        .toList();
  }

  private static List<String> tuple(WordLines lines, String text) {
    if (!text.startsWith("(") || !text.endsWith(")")) {
      throw lines.failure(
          Spelling.quote(text) + " is not in parentheses",
          "write the variables as in `(x,y)`, and then each state as in `0:(1,true)`");
    }
    return Stream.of(text.substring(1, text.length() - 1).split(",", -1))
        .map(String::strip)
        .toList();
  }

  private static long value(WordLines lines, String word, boolean bool) {
    if (!bool) {
      return word.startsWith("-") ? -lines.whole(word.substring(1)) : lines.whole(word);
    }
    if (!word.equals("true") && !word.equals("false")) {
      throw lines.failure(
          Spelling.quote(word) + " is not a bool, as this variable is in the first state",
          "write `true` or `false`");
    }
    return word.equals("true") ? 1 : 0;
  }

  /** Reads PRISM's numbered labels, or Storm's, which are declared by name between two marks. */
  private Map<String, BitSet> labels(WordLines lines) throws IOException {
    Map<String, BitSet> byName = new LinkedHashMap<>();
    Map<String, BitSet> byKey = new HashMap<>();
    while (lines.next() && lines.startsWith('#') && !lines.text().equals("#DECLARATION")) {
      monitor.progress("reading the labels", Double.NaN);
    }
    boolean storm = lines.startsWith('#') && lines.next();
    lines.require(1, Integer.MAX_VALUE, "the names of the labels");
    for (int k = 0; k < lines.size(); k++) {
      Matcher declared = LABEL.matcher(lines.word(k));
      var members = new BitSet();
      if (!(storm || declared.matches())
          || byName.put(storm ? lines.word(k) : declared.group(2), members) != null
          || byKey.put(storm ? lines.word(k) : declared.group(1), members) != null) {
        throw lines.failure(
            Spelling.quote(lines.word(k)) + " does not declare a new label",
            "write the first line as in `0=\"init\" 1=\"deadlock\"`");
      }
    }
    while (lines.nextData('#')) {
      String[] words = lines.text().split("[:\\s]+", -1);
      int state = lines.state(words[0], 0);
      for (String key : Arrays.stream(words).skip(1).filter(word -> !word.isEmpty()).toList()) {
        BitSet members = byKey.get(key);
        if (members == null) {
          throw lines.failure(
              "there is no label " + Spelling.quote(key), "declare it at the top of the file");
        }
        members.set(state);
      }
    }
    return byName;
  }

  private PrismExport.ExportedRewards rewards(String start, StoredMatrix moves) {
    Map<Integer, Rational> ofStates = new HashMap<>();
    Map<Integer, Rational> ofEntries = new HashMap<>();
    String first =
        exists(start + ".srew")
            ? read(
                start + ".srew", false, (lines, entries) -> rewards(lines, entries, null, ofStates))
            : "";
    String second =
        exists(start + ".trew")
            ? read(
                start + ".trew",
                false,
                (lines, entries) -> rewards(lines, entries, moves, ofEntries))
            : "";
    if (!first.isEmpty() && !second.isEmpty() && !first.equals(second)) {
      throw new Failure(
          start + ".srew and " + start + ".trew belong to different reward structures",
          "export the files again, all at once");
    }
    return new PrismExport.ExportedRewards(first.isEmpty() ? second : first, ofStates, ofEntries);
  }

  /**
   * Reads the rewards of states, or else those of some moves, and gives the name of their
   * structure.
   */
  private String rewards(
      WordLines lines,
      StoredMatrixBuilder entries,
      @Nullable StoredMatrix moves,
      Map<Integer, Rational> found)
      throws IOException {
    String structure = "";
    while (lines.next() && lines.startsWith('#')) {
      Matcher named = REWARD_NAME.matcher(lines.text());
      structure = named.matches() ? named.group(1) : structure;
    }
    lines.require(2, 2, "the numbers of states and rewards");
    if (lines.whole(lines.word(0)) != states.size()) {
      throw lines.failure(
          "this file is for " + lines.word(0) + " states, but " + name + " has " + states.size(),
          "export the files again, all at once");
    }
    long header = lines.line();
    long promised = lines.whole(lines.word(1));
    int column = moves == null ? 1 : 2;
    while (lines.nextData('#')) {
      lines.require(
          column + 1,
          2 * column,
          moves == null ? "a state and its reward" : "a source, a target and a reward");
      int place = moves == null ? lines.state(lines.word(0), 0) : entry(lines, moves);
      if (found.put(place, entries.amounts.exact(lines.amount(lines.word(column)))) != null) {
        throw lines.failure("this reward is given a second time", "keep one of the two lines");
      }
    }
    lines.requireCount(found.size(), promised, header);
    return structure;
  }

  private int entry(WordLines lines, StoredMatrix moves) {
    int from = lines.state(lines.word(0), 0);
    int to = lines.state(lines.word(1), 0);
    if (moves.find(from, to) < 0) {
      throw lines.failure(
          name + " has no move from " + from + " to " + to, "export the files again, all at once");
    }
    if (repeated.contains(List.of(from, to))) {
      throw lines.failure(
          name
              + " has several moves from "
              + from
              + " to "
              + to
              + ", so this reward could be for one of them or for all",
          "import the model itself, or export it without its actions");
    }
    return moves.find(from, to);
  }
}
