package dev.mkv.model.derived;

import dev.mkv.base.ComputeSettings;
import dev.mkv.base.Failure;
import dev.mkv.lang.value.Lists;
import dev.mkv.model.DistributionBuilder;
import dev.mkv.model.ExactRow;
import dev.mkv.model.ListedChain;
import dev.mkv.model.Model;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.VariantModel;
import dev.mkv.numeric.analysis.ChainAnalysis;
import dev.mkv.numeric.analysis.ClassStructure;
import dev.mkv.numeric.analysis.InitialLaw;
import dev.mkv.numeric.chain.Explorer;
import dev.mkv.numeric.chain.ListedRows;
import dev.mkv.numeric.chain.RowBuffer;
import dev.mkv.numeric.chain.RowEdits;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Vector;
import dev.mkv.numeric.sparse.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntFunction;

/** A stationary chain run backwards: it moves from i to j with weight π(j) P(j, i) / π(i). */
final class ReversedModel extends VariantModel {
  /**
   * The greatest number of states, over all small classes, that are reversed in exact arithmetic.
   */
  private static final int MAX_FINE = 10_000;

  private static final String PROBABILITY = "the stationary probability of";

  private final ListedChain forward;

  /** The moves of the base with their ends exchanged, and their weights as they were. */
  private final Moves arrivals;

  /** The states of the classes that are their own reversal because their moves form a tree. */
  private final BitSet unchanged = new BitSet();

  /**
   * For the states of large classes, masses that within each class are in proportion to its law.
   */
  private final VectorBuilder masses;

  /** The reversed moves of the states of small classes, as exactly as they are known. */
  private final Map<Integer, DistributionBuilder> fine = new HashMap<>();

  ReversedModel(Model base) {
    super(base, "reversed " + named(base));
    forward = base.everyRow();
    arrivals = forward.chain().moves().transposed();
    masses = new VectorBuilder(forward.size());
    ClassStructure structure = forward.analysis().structure();
    for (int k = 0; k < structure.classCount(); k++) {
      if (!structure.closed(k)) {
        throw new Failure(
            base.title()
                + " cannot be reversed: state "
                + forward.chain().names().apply(structure.firstState(k))
                + " is transient, so the stationary chain is never there",
            "`restrict` it to a closed class first; `classes` lists them");
      }
    }
    List<Integer> large = new ArrayList<>();
    for (int k = 0; k < structure.classCount(); k++) {
      int[] states = structure.states(k);
      if (isTree(states)) {
        Arrays.stream(states).forEach(unchanged::set);
      } else if (forward.chain().isExact()
          || (states.length <= StateElimination.MAX_STATES && fine.size() < MAX_FINE)) {
        reverseFinely(states);
      } else {
        large.add(states[0]);
      }
    }
    if (!large.isEmpty()) {
      weigh(large);
    }
  }

  /** Whether every move of a closed class has its opposite, and they close no cycle. */
  private boolean isTree(int[] states) {
    Moves moves = forward.chain().moves();
    long count = 0;
    for (int state : states) {
      for (int move = moves.start()[state]; move < moves.start()[state + 1]; move++) {
        if (moves.find(moves.target()[move], state) < 0) {
          return false;
        }
        count++;
      }
    }
    return count == 2L * (states.length - 1);
  }

  private void reverseFinely(int[] states) {
    List<long[]> valuation =
        Lists.lazy(states.length, k -> forward.stateSet().valuation(states[k]));
    List<SparseDistribution> moves = Lists.mapped(valuation, state -> base.row(state).moves());
    List<Real> found =
        forward.chain().isExact()
            ? solvedMasses(states)
            : new StateElimination(valuation, moves, monitor()).masses();
    for (int k = 0; k < states.length; k++) {
      if (found.get(k).mayVanish()) {
        throw tooRare(PROBABILITY, states[k]);
      }
      fine.put(states[k], new DistributionBuilder());
    }
    for (int k = 0; k < states.length; k++) {
      monitor().progress("reversing the moves", Double.NaN);
      SparseDistribution row = moves.get(k);
      for (int move = 0; move < row.size(); move++) {
        int target = forward.stateSet().indexOf(row.states().get(move));
        Real ratio = found.get(k).dividedBy(found.get(Arrays.binarySearch(states, target)));
        Objects.requireNonNull(fine.get(target))
            .add(valuation.get(k), ratio.times(row.weights().get(move)));
      }
    }
  }

  private List<Real> solvedMasses(int[] states) {
    Vector law = forward.analysis().longRun(InitialLaw.at(states[0])).probabilities();
    return Lists.lazy(states.length, k -> law.get(states[k]));
  }

  /** Finds the stationary masses in the classes of these states, all at once. */
  private void weigh(List<Integer> firsts) {
    ChainAnalysis analysis = forward.analysis();
    int[] starts = firsts.stream().mapToInt(Integer::intValue).toArray();
    var start =
        new InitialLaw(starts, Collections.nCopies(starts.length, Rational.of(1, starts.length)));
    Vector law = analysis.longRun(start).probabilities();
    for (int first : starts) {
      for (int state : analysis.structure().states(analysis.structure().classOf(first))) {
        if (law.values()[state] < ComputeSettings.SMALLEST) {
          throw tooRare(PROBABILITY, state);
        }
        masses.set(state, law.values()[state], law.bound(state));
      }
    }
  }

  private Failure tooRare(String what, int state) {
    return new Failure(
        base.title()
            + " cannot be reversed: "
            + what
            + " state "
            + forward.chain().names().apply(state)
            + " is below 1e-300, too small to work with",
        "`restrict` it to the states that matter, or use smaller parameters");
  }

  private Real mass(int state) {
    return Real.within(masses.values[state], masses.bounds[state]);
  }

  @Override
  public ExactRow row(long[] valuation, Function<long[], ExactRow> rows) {
    int state = forward.stateSet().indexOf(valuation);
    ExactRow own = rows.apply(valuation);
    if (unchanged.get(state)) {
      return own;
    }
    DistributionBuilder known = fine.get(state);
    SparseDistribution back = (known != null ? known : movesBack(state)).build();
    // The flow into a state equals the flow out, so a single reversed move takes the state's whole
    // weight of leaving.
    return new ExactRow(
        back.size() == 1 ? new SparseDistribution(back.states(), List.of(own.moves().sum())) : back,
        own.stay());
  }

  private DistributionBuilder movesBack(int state) {
    var back = new DistributionBuilder();
    for (int move = arrivals.start()[state]; move < arrivals.start()[state + 1]; move++) {
      int source = arrivals.target()[move];
      if (arrivals.weight()[move] == Moves.FAINT) {
        throw tooRare("the weight of a move into", state);
      }
      Real weight = Real.within(arrivals.weight()[move], arrivals.bound(move));
      back.add(
          forward.stateSet().valuation(source), mass(source).dividedBy(mass(state)).times(weight));
    }
    return back;
  }

  @Override
  public Explorer explorer(double rows) {
    var listed = new ListedRows(forward.chain());
    IntFunction<long[]> codes = codes(forward.stateSet());
    return explorer(
        () ->
            (valuation, row) -> {
              int state = forward.stateSet().indexOf(valuation);
              if (unchanged.get(state)) {
                listed.copy(state, codes, row);
                return true;
              }
              row.stay(listed.stay(state), listed.error());
              return masses.values[state] > 0 && writeMoves(state, codes, row);
            });
  }

  private boolean writeMoves(int state, IntFunction<long[]> codes, RowBuffer row) {
    double worst = 0;
    for (int move = arrivals.start()[state]; move < arrivals.start()[state + 1]; move++) {
      int source = arrivals.target()[move];
      double ratio = masses.values[source] / masses.values[state];
      double weight = ratio * arrivals.weight()[move];
      if (Math.min(Math.min(ratio, weight), arrivals.weight()[move]) < RowEdits.CLEAR
          || Double.isInfinite(weight)) {
        return false;
      }
      row.add(codes.apply(source), weight);
      worst = Math.max(worst, masses.bounds[source] / masses.values[source]);
    }
    double own = masses.bounds[state] / masses.values[state];
    row.error(RowEdits.compound(worst + own + arrivals.error(), 3));
    return true;
  }

  @Override
  public boolean keepsEquilibria() {
    return true;
  }
}
