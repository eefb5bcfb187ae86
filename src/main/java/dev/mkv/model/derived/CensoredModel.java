package dev.mkv.model.derived;

import dev.mkv.base.Failure;
import dev.mkv.base.MemoryLimit;
import dev.mkv.model.DistributionBuilder;
import dev.mkv.model.ExactRow;
import dev.mkv.model.KnownLongRun;
import dev.mkv.model.ListedChain;
import dev.mkv.model.MissingRows;
import dev.mkv.model.Model;
import dev.mkv.model.ModelSuccessors;
import dev.mkv.model.NumberedStates;
import dev.mkv.model.SparseDistribution;
import dev.mkv.numeric.analysis.Absorption;
import dev.mkv.numeric.analysis.ChainAnalysis;
import dev.mkv.numeric.analysis.InitialLaw;
import dev.mkv.numeric.analysis.ListedLaw;
import dev.mkv.numeric.chain.Explorer;
import dev.mkv.numeric.chain.FiniteChain;
import dev.mkv.numeric.chain.ListedRows;
import dev.mkv.numeric.chain.RowEdits;
import dev.mkv.numeric.chain.StateSet;
import dev.mkv.numeric.chain.Successors;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A chain watched only while it is in a subset: each move out is replaced by the law of where the
 * chain comes back. A small set of states outside is eliminated exactly, and a large one by the
 * solvers.
 */
public final class CensoredModel extends SubsetModel implements KnownLongRun {
  /**
   * The approximate bytes for each weight in {@link #returns}, with its share of the map's entry.
   */
  private static final double BYTES_A_WEIGHT = 400;

  /** For states outside, the law of the first state inside. */
  private final Map<long[], SparseDistribution> returns = new TreeMap<>(Arrays::compare);

  /** Finds the returns that an infinite base makes from far away. */
  public final Derivations.Entrance entrance;

  private @Nullable ChainAnalysis stopped;
  private @Nullable SparseDistribution start;
  private KnownLongRun.@Nullable Law longRun;

  /** The number of weights that {@link #returns} holds. */
  private long held;

  CensoredModel(Model base, StateSubset subset, Derivations.Entrance entrance) {
    super(base, "censored", subset);
    this.entrance = entrance;
    if (MissingRows.possibleIn(base)) {
      base.everyRow();
    }
  }

  @Override
  public ExactRow row(long[] valuation, Function<long[], ExactRow> rows) {
    return watched(
            DistributionBuilder.of(valuation, rows.apply(valuation), time()),
            "state " + name(valuation))
        .rowOf(valuation, time());
  }

  /** The law of the first state that is seen. */
  @Override
  public Optional<SparseDistribution> start() {
    if (start == null && base.start().isPresent()) {
      start = watched(base.start().get(), "its start").build();
    }
    return Optional.ofNullable(start);
  }

  /**
   * If the base has one closed class, this is its law given the subset, unless that is too rare.
   */
  @Override
  public Optional<KnownLongRun.Law> unlistedLongRun() {
    if (longRun == null && !base.isInfinite()) {
      ListedChain whole = base.everyRow();
      if (whole.analysis().structure().closedClasses().length == 1) {
        var inside = new NumberedStates(this, states());
        Vector masses = whole.analysis().shares(InitialLaw.at(0)).select(inside.placesIn(whole));
        longRun =
            ListedLaw.proportionalTo(masses, workspace.settings())
                .map(law -> new KnownLongRun.Law(inside, law))
                .orElse(null);
      }
    }
    return Optional.ofNullable(longRun);
  }

  private DistributionBuilder watched(SparseDistribution moves, String origin) {
    var seen = new DistributionBuilder();
    var far = new DistributionBuilder();
    boolean near = true;
    for (int k = 0; k < moves.size(); k++) {
      long[] target = moves.states().get(k);
      Real weight = moves.weights().get(k);
      if (subset.contains(target)) {
        seen.add(target, weight);
        continue;
      }
      near = near && (returns.containsKey(target) || eliminateFrom(target, origin));
      if (!near && base.isInfinite() && !isInfinite()) {
        seen.add(
            returns.computeIfAbsent(target, outside -> entrance.from(outside, stateValues())),
            weight);
      } else if (near) {
        seen.add(Objects.requireNonNull(returns.get(target)), weight);
      } else {
        far.add(target, weight);
      }
    }
    SparseDistribution away = far.build();
    if (away.size() > 0) {
      seen.add(solve(away.dividedBy(away.sum()), origin), away.sum());
    }
    return seen;
  }

  /** Finds the returns from all that a state reaches outside, if that is only a few states. */
  private boolean eliminateFrom(long[] first, String origin) {
    List<long[]> outside = new ArrayList<>(List.of(first));
    Set<long[]> met = new TreeSet<>(Arrays::compare);
    met.add(first);
    List<SparseDistribution> rows = new ArrayList<>();
    while (rows.size() < outside.size()) {
      if (outside.size() > StateElimination.MAX_STATES) {
        return false;
      }
      SparseDistribution moves = base.row(outside.get(rows.size())).in(workspace.numbers()).moves();
      var row = new DistributionBuilder();
      for (int k = 0; k < moves.size(); k++) {
        long[] target = moves.states().get(k);
        SparseDistribution known = returns.get(target);
        row.add(known != null ? known : SparseDistribution.at(target), moves.weights().get(k));
        if (known == null && met.add(target) && !subset.contains(target)) {
          outside.add(target);
        }
      }
      rows.add(row.build());
    }
    var reduction = new StateElimination(outside, rows, monitor());
    if (reduction.trap().isPresent()) {
      throw neverBack(origin, reduction.trap().get());
    }
    List<SparseDistribution> exits = reduction.exits();
    if (BYTES_A_WEIGHT * held > MemoryLimit.limit() / 8) {
      returns.clear();
      held = 0;
    }
    for (int k = 0; k < exits.size(); k++) {
      held += exits.get(k).size();
      returns.put(outside.get(k), exits.get(k));
    }
    return true;
  }

  /** The law of the first state inside, as absorption in the chain that stops there. */
  private SparseDistribution solve(SparseDistribution from, String origin) {
    ListedChain whole = base.whole();
    if (stopped == null) {
      stopped = new ChainAnalysis(stoppedInside(whole), workspace.settings(), workspace.plans());
    }
    Absorption absorption = stopped.absorb(whole.start(from));
    int[] classes = absorption.reachedClasses();
    List<long[]> ends = new ArrayList<>();
    for (int ending : classes) {
      long[] state = whole.stateSet().valuation(stopped.structure().firstState(ending));
      if (states().indexOf(state) < 0) {
        throw neverBack(origin, state);
      }
      ends.add(state);
    }
    if (classes.length == 1) {
      return SparseDistribution.at(ends.get(0));
    }
    Vector shares = absorption.intoAll();
    Supplier<Failure> tooFaint =
        () ->
            new Failure(
                "from " + origin + ", " + title() + " has a move too unlikely to be weighed",
                "watch more of the states, or `restrict` the chain first");
    List<Real> weights = new ArrayList<>();
    for (int k = 0; k < classes.length; k++) {
      weights.add(DistributionBuilder.solved(shares, k, tooFaint));
    }
    return new SparseDistribution(ends, weights);
  }

  private FiniteChain stoppedInside(ListedChain whole) {
    StateSet all = whole.stateSet();
    StateSet inside = states();
    if (whole.chain().isAugmented()) {
      return stoppedCarefully(whole.chain(), state -> inside.indexOf(all.valuation(state)) >= 0);
    }
    var rows = new ListedRows(whole.chain());
    ModelSuccessors.Shortcut outside =
        (valuation, row) -> {
          if (inside.indexOf(valuation) < 0) {
            rows.copy(all.indexOf(valuation), codes(all), row);
          } else {
            row.stay(1, 0);
          }
          return true;
        };
    return explorer(() -> outside).list(all, time(), whole.chain().names());
  }

  /** An explorer takes no shortcut with augmented numbers, and would ask for the censored rows. */
  private static FiniteChain stoppedCarefully(FiniteChain chain, IntPredicate stops) {
    Moves moves = chain.moves();
    int[] start = new int[chain.size() + 1];
    int[] target = new int[moves.count()];
    List<Real> weights = new ArrayList<>();
    for (int state = 0; state < chain.size(); state++) {
      int end = moves.start()[stops.test(state) ? state : state + 1];
      for (int move = moves.start()[state]; move < end; move++) {
        target[weights.size()] = moves.target()[move];
        weights.add(moves.at(move));
      }
      start[state + 1] = weights.size();
    }
    return new FiniteChain(
        chain.time(),
        Moves.of(start, Arrays.copyOf(target, weights.size()), weights.toArray(new Real[0])),
        Vector.of(
            chain.stays().size(),
            state -> stops.test(state) ? Rational.ONE : chain.stays().get(state)),
        chain.names());
  }

  private Failure neverBack(String origin, long[] trap) {
    return new Failure(
        "from "
            + origin
            + ", "
            + base.title()
            + " can reach "
            + name(trap)
            + " and then never be in `"
            + subset.text
            + "` again, so the censored chain would have no next state",
        "watch " + name(trap) + " too, or use `restrict`");
  }

  @Override
  public boolean readsWholeBase() {
    return !isInfinite();
  }

  /** A row with no move out of the subset is that of the base. */
  @Override
  public Explorer explorer(double rows) {
    if (isInfinite()) {
      return rowByRow();
    }
    StateSet inside = states();
    Predicate<long[]> isInside = valuation -> inside.indexOf(valuation) >= 0;
    long[] target = new long[space().packing().cells()];
    Successors rules = base.explorer(rows).successors();
    return explorer(
        () ->
            (valuation, row) ->
                rules.quickly(valuation, row)
                    && RowEdits.confine(row, inside.packing(), target, isInside, any -> true));
  }
}
