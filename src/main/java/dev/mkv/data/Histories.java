package dev.mkv.data;

import dev.mkv.base.Failure;
import dev.mkv.base.MemoryLimit;
import dev.mkv.base.Monitor;
import dev.mkv.base.Words;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How often each history of one length was followed by each state. Only what was seen is held. */
public final class Histories {
  public static final int MAX_ORDER = 100;

  private final List<String> labels;
  private final int order;
  private final List<SuccessorCounts> successorCounts;
  private final List<PathPiece> firsts;
  private final BitSet finals;

  /** Successive states, and how often they were seen. */
  public static final class PathPiece {
    private final int[] states;
    private double count;

    private PathPiece(int[] states, double count) {
      this.states = states;
      this.count = count;
    }

    public int[] states() {
      return states.clone();
    }

    public double count() {
      return count;
    }
  }

  private Histories(
      List<String> labels,
      int order,
      List<PathPiece> steps,
      List<PathPiece> firsts,
      BitSet finals) {
    this.finals = finals;
    this.labels = labels;
    this.order = order;
    this.firsts = merged(firsts);
    successorCounts = grouped(merged(steps), order);
  }

  /** The histories of length 1, from transition counts. */
  public static Histories of(Counts counts) {
    List<PathPiece> steps = new ArrayList<>();
    List<PathPiece> firsts = new ArrayList<>();
    for (int from = 0; from < counts.labels().size(); from++) {
      for (int to : counts.targets(from)) {
        steps.add(new PathPiece(new int[] {from, to}, counts.get(from, to)));
      }
      if (counts.first(from) > 0) {
        firsts.add(new PathPiece(new int[] {from}, counts.first(from)));
      }
    }
    return new Histories(counts.labels(), 1, steps, firsts, new BitSet());
  }

  /** The histories of {@code order} states, which is from 1 to {@link #MAX_ORDER}. */
  public static Histories of(Paths paths, int order, Monitor monitor) {
    Paths steps = paths.stepwise();
    var reader = new Reader(paths.labels().size(), order, monitor);
    for (int k = 0; k < steps.pathCount(); k++) {
      reader.read(steps.path(k), steps.weight(k), steps.isResumed(k));
    }
    if (reader.steps.isEmpty()) {
      throw new Failure(
          "no observation has " + Words.count(order, "other") + " before it in its path",
          "use a lower order, or longer paths");
    }
    List<PathPiece> firsts = new ArrayList<>(reader.histories);
    firsts.addAll(reader.shortPaths.values());
    BitSet finals = paths.distantPairs().finalStates(paths.counts());
    return new Histories(paths.labels(), order, reader.steps, firsts, finals);
  }

  public List<String> labels() {
    return labels;
  }

  public int order() {
    return order;
  }

  /** For each history that was seen, in order, the counts of the states that followed it. */
  public List<SuccessorCounts> successorCounts() {
    return successorCounts;
  }

  /** The histories with which paths began, and the whole of any path that is shorter, in order. */
  public List<PathPiece> firsts() {
    return firsts;
  }

  /** The states in which a short path is taken to stay, since the data never leave them. */
  public BitSet finals() {
    return finals;
  }

  /** The number of observations that have a whole history. */
  public double total() {
    return successorCounts.stream().mapToDouble(SuccessorCounts::total).sum();
  }

  /** The same observations, with all but the latest states of each history forgotten. */
  public Histories shortened(int length) {
    List<PathPiece> steps = new ArrayList<>();
    for (SuccessorCounts successors : successorCounts) {
      for (int k = 0; k < successors.next().length; k++) {
        steps.add(new PathPiece(run(successors, k, length), successors.counts()[k]));
      }
    }
    return new Histories(labels, length, steps, List.of(), finals);
  }

  /** Each observation with its history, as a path of its own. */
  public Paths paths() {
    long size =
        (order + 1L)
            * successorCounts.stream().mapToLong(successors -> successors.next().length).sum();
    var paths = new Paths.Builder(size, false);
    for (SuccessorCounts successors : successorCounts) {
      for (int k = 0; k < successors.next().length; k++) {
        paths.begin(successors.counts()[k]);
        for (int state : run(successors, k, order)) {
          paths.add(state);
        }
      }
    }
    return paths.build(labels, List.of());
  }

  /** The latest {@code length} states of a history, and then its k-th next state. */
  public static int[] run(SuccessorCounts successors, int k, int length) {
    int order = successors.history().length;
    int[] run = Arrays.copyOfRange(successors.history(), order - length, order + 1);
    run[length] = successors.next()[k];
    return run;
  }

  private static List<PathPiece> merged(List<PathPiece> runs) {
    List<PathPiece> sorted = new ArrayList<>(runs);
    sorted.sort((a, b) -> Arrays.compare(a.states, b.states));
    List<PathPiece> merged = new ArrayList<>();
    PathPiece last = null;
    for (PathPiece run : sorted) {
      if (last != null && Arrays.equals(last.states, run.states)) {
        last.count += run.count;
      } else if (run.count > 0) {
        last = run;
        merged.add(run);
      }
    }
    return merged;
  }

  private static List<SuccessorCounts> grouped(List<PathPiece> steps, int order) {
    List<SuccessorCounts> successorCounts = new ArrayList<>();
    int end = 0;
    while (end < steps.size()) {
      int begin = end;
      int[] history = Arrays.copyOf(steps.get(begin).states, order);
      while (end < steps.size()
          && Arrays.equals(history, 0, order, steps.get(end).states, 0, order)) {
        end++;
      }
      int[] next = new int[end - begin];
      double[] counts = new double[next.length];
      for (int k = 0; k < next.length; k++) {
        next[k] = steps.get(begin + k).states[order];
        counts[k] = steps.get(begin + k).count;
      }
      successorCounts.add(new SuccessorCounts(history, next, counts));
    }
    return successorCounts;
  }

  /** An automaton that grows as it reads, so that a step seen before costs one look-up. */
  private static final class Reader {
    final List<PathPiece> steps = new ArrayList<>();

    /** Each history, with the number of paths that began with it. */
    final List<PathPiece> histories = new ArrayList<>();

    /** The paths that are shorter than a history, each with its number of copies. */
    final Map<IntBuffer, PathPiece> shortPaths = new HashMap<>();

    private final Map<IntBuffer, Integer> historyNumbers = new HashMap<>();

    /** One more than the number of a step, by its history's number and its next state. */
    private final SumTable stepNumbers = new SumTable();

    private final int states;
    private final int order;
    private final Monitor monitor;
    private int[] leadsTo = new int[64];
    private long read;

    Reader(int states, int order, Monitor monitor) {
      this.states = states;
      this.order = order;
      this.monitor = monitor;
    }

    void read(int[] path, double copies, boolean resumed) {
      double begun = resumed ? 0 : copies;
      if (path.length < order) {
        shortPaths.computeIfAbsent(IntBuffer.wrap(path), any -> new PathPiece(path, 0)).count +=
            begun;
        return;
      }
      int history = number(Arrays.copyOf(path, order));
      histories.get(history).count += begun;
      for (int at = order; at < path.length; at++) {
        if (++read % 65_536 == 0) {
          monitor.progress("counting histories", Double.NaN);
        }
        long key = (long) history * states + path[at];
        int step = (int) stepNumbers.get(key) - 1;
        if (step < 0) {
          step = add(Arrays.copyOfRange(path, at - order, at + 1));
          stepNumbers.add(key, step + 1.0);
        }
        steps.get(step).count += copies;
        history = leadsTo[step];
      }
    }

    private int add(int[] run) {
      int step = steps.size();
      if (step == leadsTo.length) {
        MemoryLimit.require(
            (800.0 + 40 * order) * step, "counting so many histories", "use a lower order");
        leadsTo = Arrays.copyOf(leadsTo, 2 * step);
      }
      steps.add(new PathPiece(run, 0));
      leadsTo[step] = number(Arrays.copyOfRange(run, 1, run.length));
      return step;
    }

    private int number(int[] history) {
      Integer known = historyNumbers.putIfAbsent(IntBuffer.wrap(history), histories.size());
      if (known != null) {
        return known;
      }
      histories.add(new PathPiece(history, 0));
      return histories.size() - 1;
    }
  }
}
