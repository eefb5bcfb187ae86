package dev.mkv.model.fitted;

import dev.mkv.base.Failure;
import dev.mkv.base.Words;
import dev.mkv.chain.Time;
import dev.mkv.inference.Counts;
import dev.mkv.inference.FamilyFit;
import dev.mkv.inference.FirstStates;
import dev.mkv.inference.Maximum;
import dev.mkv.inference.Paths;
import dev.mkv.inference.Rows;
import dev.mkv.inference.Sample;
import dev.mkv.inference.Snapshots;
import dev.mkv.inference.Steps;
import dev.mkv.model.Model;
import dev.mkv.model.Spread;
import dev.mkv.number.Rational;
import dev.mkv.value.Block;
import dev.mkv.value.Data;
import dev.mkv.value.Lists;
import dev.mkv.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Estimates a family from data that show its states: step by step, or at some times. */
public final class ObservedStates implements FamilyModel.Method {
  /** A chain with a larger box is read only near the data, if they show every move. */
  private static final int MOST_READ_WHOLE = 2000;

  /** The same for a chain that draws from laws, whose rows can be long. */
  private static final int MOST_READ_WITH_LAWS = 64;

  /** An expected count that rounds to 0 at two places is not shown, unless it was seen. */
  private static final double SCALE = 100;

  /** A start at which some observed step has no more than this probability is too far off. */
  private static final double REMOTE = 1e-100;

  private final Model chain;
  private final boolean stationary;
  private final List<Value> exact;
  private @Nullable TracedFamily traced;

  /** The fit to the first data. Later data are resamples, which climb from its maxima. */
  private volatile @Nullable Maximum first;

  /**
   * Takes a family with unknown parameters.
   *
   * @param stationary whether the first states count, as draws from the stationary law
   * @param exact the states whose entries were seen as they happened
   */
  public ObservedStates(Model chain, boolean stationary, List<Value> exact) {
    this.chain = chain;
    this.stationary = stationary;
    this.exact = exact;
  }

  public boolean startsStationary() {
    return stationary;
  }

  public List<Value> exact() {
    return exact;
  }

  /** The family as it was first read, if that covers these data. */
  private synchronized TracedFamily family(Data data) {
    if (traced == null) {
      traced = read(data);
    }
    for (long[] state : needed(traced.specimen(), data)) {
      if (traced.indexOf(state) < 0) {
        return read(data);
      }
    }
    return traced.copy();
  }

  private TracedFamily read(Data data) {
    return TracedFamily.of(
        chain,
        member -> {
          boolean snapshots =
              chain.time() == Time.CONTINUOUS && !Scoring.isWatched(member, data, exact);
          if (snapshots && member.isInfinite()) {
            throw Scoring.unwatched();
          }
          boolean small =
              !member.isInfinite()
                  && member.space().packing().boxSize()
                      <= (member.drawsFromLaws() ? MOST_READ_WITH_LAWS : MOST_READ_WHOLE);
          return stationary || snapshots || small
              ? TracedFamily.allStates(member)
              : needed(member, data);
        },
        member -> List.of());
  }

  /** The states in the data, and in continuous time all their targets, whose rates end a stay. */
  private static List<long[]> needed(Model member, Data data) {
    var needed = new TreeSet<long[]>(Arrays::compare);
    for (long[] state : Alignment.of(data, member)) {
      needed.add(state);
      if (member.time() == Time.CONTINUOUS) {
        needed.addAll(member.row(state).moves().states());
      }
    }
    return List.copyOf(needed);
  }

  /** The family, with another start if its laws give some step of the data next to no chance. */
  private TracedFamily withinReach(TracedFamily family, Data data, List<long[]> digits) {
    if (first != null || chain.time() == Time.CONTINUOUS || !family.specimen().drawsFromLaws()) {
      return family;
    }
    Rows rows = Objects.requireNonNull(family.at(family.inside()));
    Counts counts = data.counts();
    for (int from = 0; from < digits.size(); from++) {
      for (int to : counts.targets(from)) {
        int entry = rows.entry(family.indexOf(digits.get(from)), family.indexOf(digits.get(to)));
        if (entry < 0 || !(rows.weights()[entry] > REMOTE)) {
          return family.from(new MomentStart(family, counts, digits).values());
        }
      }
    }
    return family;
  }

  @Override
  public FamilyModel.Solution solve(Data data) {
    TracedFamily read = family(data);
    List<long[]> digits = Alignment.of(data, read.specimen());
    TracedFamily family = withinReach(read, data, digits);
    int[] rows = new int[digits.size()];
    Arrays.setAll(rows, state -> family.indexOf(digits.get(state)));
    double[] began = new double[family.states().size()];
    Paths paths = chain.time() == Time.CONTINUOUS ? data.paths() : null;
    boolean timed = paths != null && paths.hasTimes();
    boolean complete = timed && Scoring.isWatched(family.specimen(), data, exact);
    Sample sample =
        timed
            ? timed(family, Objects.requireNonNull(paths), complete, rows, began)
            : counted(family, data.counts(), rows, began);
    FirstStates firsts = stationary ? new FirstStates(began) : null;
    Maximum maximum =
        FamilyFit.of(family, sample, firsts, first, chain.workspace.effort().monitor());
    if (first == null) {
      first = maximum;
    }
    String basis =
        Words.count((long) sample.size(), complete ? "stay" : timed ? "pair" : "step")
            + (complete
                ? " in a state"
                : timed
                    ? " of snapshots"
                    : chain.time() == Time.DISCRETE ? "" : " of one time unit")
            + (firsts == null ? "" : " and " + Words.count((long) firsts.size(), "first state"));
    return new FamilyModel.Solution(
        family,
        maximum,
        sample.size() + (firsts == null ? 0 : firsts.size()),
        basis,
        Spread.ofCounts(began.length, family::digits, state -> began[state]),
        () -> complete ? List.of() : comparison(family, sample, maximum));
  }

  /** Also adds up the paths that began in each state. */
  private Sample timed(
      TracedFamily family, Paths paths, boolean complete, int[] rows, double[] began) {
    var pairs = new Snapshots.Builder();
    for (int k = 0; k < paths.pathCount(); k++) {
      int[] path = paths.path(k);
      double[] times = paths.times(k);
      began[rows[path[0]]] += paths.weight(k);
      for (int at = 1; at < path.length; at++) {
        pairs.add(rows[path[at - 1]], rows[path[at]], times[at] - times[at - 1], paths.weight(k));
      }
    }
    var entered = new BitSet();
    if (complete) {
      entered.set(0, began.length);
    } else {
      exact.forEach(state -> entered.set(family.specimen().indexOf(state)));
    }
    return pairs.build(entered, chain.workspace.effort().monitor());
  }

  private Sample counted(TracedFamily family, Counts counts, int[] rows, double[] began) {
    if (!exact.isEmpty()) {
      throw new Failure(
          "`exactly` needs the times of the observations, and these data have none",
          "read them with `time = \"column\"`, or leave out `exactly`");
    }
    var pairs = new Snapshots.Builder();
    Counts.Builder steps = Counts.builder(Lists.lazy(began.length, family::name));
    for (int from = 0; from < rows.length; from++) {
      began[rows[from]] += counts.first(from);
      for (int to : counts.targets(from)) {
        if (chain.time() == Time.DISCRETE) {
          steps.add(rows[from], rows[to], counts.get(from, to));
        } else {
          pairs.add(rows[from], rows[to], 1, counts.get(from, to));
        }
      }
    }
    return chain.time() == Time.DISCRETE
        ? new Steps(steps.build())
        : pairs.build(new BitSet(), chain.workspace.effort().monitor());
  }

  private List<Block> comparison(TracedFamily family, Sample sample, Maximum maximum) {
    List<List<Value>> lines = new ArrayList<>();
    for (Sample.Cell cell : sample.cells(Objects.requireNonNull(family.at(maximum.values())))) {
      double expected = Math.rint(SCALE * cell.expected());
      if (cell.observed() > 0 || expected > 0) {
        lines.add(
            List.of(
                family.states().get(cell.from()),
                family.states().get(cell.to()),
                Value.of((long) cell.observed()),
                Value.of(Rational.of(expected).dividedBy(Rational.of(SCALE)))));
      }
    }
    String heading =
        "observed and expected counts"
            + (exact.isEmpty() ? "" : ", among the pairs that do not end in an exact entry");
    return lines.isEmpty()
        ? List.of()
        : List.of(
            new Block.Remark(heading),
            new Block.Table(List.of("from", "to", "observed", "expected"), lines, "move"));
  }
}
