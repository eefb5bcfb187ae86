package dev.mkv.fit.likelihood;

import dev.mkv.base.Failure;
import dev.mkv.base.Monitor;
import dev.mkv.base.Words;
import dev.mkv.data.SumTable;
import dev.mkv.numeric.optimise.Coordinates;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The likelihood of snapshots: the states of a continuous-time chain, observed at separate times.
 *
 * <p>A pair from i to j that is t apart has the likelihood P(t)[i, j]. Entries into the exact
 * states are all seen as they happen, so P is that of the chain which makes none, and such an entry
 * has the density of the sum over k of P(t)[i, k] q(k, j).
 */
public final class SnapshotLikelihood implements ObservedPairs {
  /** What the crude estimate adds to each move's count, with as many mean gaps to its time. */
  private static final double PRIOR = 0.1;

  /** Snapshots miss moves, so the crude rates are too low. They are also tried this much higher. */
  private static final double[] RATE_FACTORS = {1, 5};

  private final BitSet exact;
  private final Monitor monitor;

  /** The pairs, in lists that each begin in one state. */
  private final List<List<Gaps>> sources = new ArrayList<>();

  private double size;
  private double time;
  private double longest;

  /** The pairs from one state to another: the distinct lengths, and how often each was seen. */
  @SuppressWarnings("ArrayRecordComponent") // It only carries them, and is never compared.
  record Gaps(int from, int to, double[] lengths, double[] counts) {
    double total() {
      return Arrays.stream(counts).sum();
    }
  }

  /** Collects pairs in any order. */
  public static final class Builder {
    private final Map<Long, SumTable> pairs = new TreeMap<>();

    public void add(int from, int to, double gap, double count) {
      pairs
          .computeIfAbsent((long) from << Integer.SIZE | to, pair -> new SumTable())
          .add(Double.doubleToLongBits(gap), count);
    }

    public SnapshotLikelihood build(BitSet exact, Monitor monitor) {
      var snapshots = new SnapshotLikelihood(exact, monitor);
      for (Map.Entry<Long, SumTable> pair : pairs.entrySet()) {
        snapshots.add(pair.getKey(), pair.getValue());
      }
      return snapshots;
    }
  }

  private SnapshotLikelihood(BitSet exact, Monitor monitor) {
    this.exact = exact;
    this.monitor = monitor;
  }

  private void add(long pair, SumTable sums) {
    long[] keys = sums.sortedKeys();
    var gaps =
        new Gaps(
            (int) (pair >> Integer.SIZE),
            (int) pair,
            new double[keys.length],
            new double[keys.length]);
    for (int k = 0; k < keys.length; k++) {
      gaps.lengths[k] = Double.longBitsToDouble(keys[k]);
      gaps.counts[k] = sums.get(keys[k]);
      longest = Math.max(longest, gaps.lengths[k]);
    }
    size += gaps.total();
    time += Coordinates.dot(gaps.lengths, gaps.counts);
    if (sources.isEmpty() || sources.get(sources.size() - 1).get(0).from != gaps.from) {
      sources.add(new ArrayList<>());
    }
    sources.get(sources.size() - 1).add(gaps);
  }

  @Override
  public double size() {
    return size;
  }

  private boolean isEntry(Gaps gaps) {
    return exact.get(gaps.to) && gaps.to != gaps.from;
  }

  @Override
  public double at(FamilyRows rows, double[] by) {
    var chain = new GapLikelihood(rows, exact, longest);
    if (!chain.isWithinReach()) {
      return Double.NaN;
    }
    double sum = 0;
    for (List<Gaps> source : sources) {
      monitor.progress("fitting", Double.NaN);
      chain.begin(source.get(0).from);
      for (Gaps gaps : source) {
        sum += isEntry(gaps) ? chain.scoreEntries(gaps, by) : chain.scoreSnapshots(gaps);
      }
      chain.pull(by);
    }
    return sum;
  }

  @Override
  public boolean mayAlias(FamilyRows rows) {
    return rows.mayCirculate(exact);
  }

  @Override
  public double cost(FamilyRows rows) {
    double pace = new GapLikelihood(rows, exact, longest).pace();
    double ticks = pace * longest + 9 * Math.sqrt(pace * longest) + 10;
    double lengths = 0;
    for (List<Gaps> source : sources) {
      lengths += source.stream().mapToInt(gaps -> gaps.lengths.length).sum();
    }
    return ticks * sources.size() * (100 + 6 * (rows.size() + rows.weights().length))
        + 5 * lengths * (15 + 18 * Math.sqrt(pace * time / size));
  }

  @Override
  public @Nullable Failure forbidden(RowFamily family, FamilyRows rows) {
    for (List<Gaps> source : sources) {
      BitSet reached = rows.reach(source.get(0).from, exact);
      for (Gaps gaps : source) {
        boolean possible = reached.get(gaps.to);
        for (int k = 0; k < rows.size() && isEntry(gaps) && !possible; k++) {
          possible = reached.get(k) && rows.entry(k, gaps.to) >= 0;
        }
        if (!possible) {
          boolean unseen = rows.reach(gaps.from, new BitSet()).get(gaps.to);
          return new Failure(
              "the data go from "
                  + family.name(gaps.from)
                  + " to "
                  + family.name(gaps.to)
                  + " "
                  + Words.count((long) gaps.total(), "time")
                  + ", and the family has no way there"
                  + (unseen ? " but by an entry that `exactly` says would have been seen" : ""),
              "add a move to the chain, or correct the data");
        }
      }
    }
    return null;
  }

  /**
   * Starts from the parameters that would be best if each pair were one move or none. They scale
   * with the unit of time.
   */
  @Override
  public List<double[]> starts(RowFamily family, Monitor progress) {
    List<double[]> starts = new ArrayList<>();
    for (double haste : RATE_FACTORS) {
      RowLikelihood crude = (rows, by) -> crude(rows, by, haste);
      double[] before = starts.isEmpty() ? family.inside() : starts.get(0);
      starts.add(crude.optimiser(family, progress).climb(before));
    }
    FamilyRows rows = family.at(starts.get(0));
    if (rows != null) {
      new GapLikelihood(rows, exact, longest).requireWithinReach();
    }
    return starts;
  }

  private double crude(FamilyRows rows, double[] by, double haste) {
    double[] counts = new double[rows.start(rows.size())];
    double[] times = new double[rows.size()];
    for (List<Gaps> source : sources) {
      for (Gaps gaps : source) {
        times[gaps.from] += Coordinates.dot(gaps.lengths, gaps.counts);
        int entry = rows.entry(gaps.from, gaps.to);
        if (entry >= 0) {
          counts[entry] = gaps.total();
        }
      }
    }
    double sum = 0;
    for (int from = 0; from < rows.size(); from++) {
      double exposure = (times[from] + PRIOR * time / size) / haste;
      for (int entry = rows.start(from); entry < rows.start(from + 1); entry++) {
        // A rate that has all but underflowed, as in the tail of a law, is left alone.
        double rate = rows.weights()[entry];
        double count = counts[entry] + PRIOR;
        if (counts[entry] > 0 || Math.abs(rate) > 1e-200) {
          sum += count * StrictMath.log(rate * exposure / count) + count - rate * exposure;
          by[entry] += count / rate - exposure;
        }
      }
    }
    return sum;
  }

  /** Exact entries are left out, and the expectations are given that there was none. */
  @Override
  public List<Cell> cells(FamilyRows rows) {
    var chain = new GapLikelihood(rows, exact, longest);
    List<Cell> cells = new ArrayList<>();
    for (List<Gaps> source : sources) {
      int from = source.get(0).from;
      chain.begin(from);
      double[] observed = new double[rows.size()];
      double[] expected = new double[rows.size()];
      for (Gaps gaps : source) {
        if (!isEntry(gaps)) {
          observed[gaps.to] = gaps.total();
          chain.expect(gaps, expected);
        }
      }
      for (int to = 0; to < observed.length; to++) {
        if (observed[to] > 0 || expected[to] > 0) {
          cells.add(new Cell(from, to, observed[to], expected[to]));
        }
      }
    }
    return cells;
  }
}
