package dev.mkv.library.files;

import dev.mkv.base.Failure;
import dev.mkv.chain.StateSet;
import dev.mkv.chain.Time;
import dev.mkv.files.Network;
import dev.mkv.inference.Counts;
import dev.mkv.model.Model;
import dev.mkv.model.SelfLoops;
import dev.mkv.model.Transitions;
import dev.mkv.model.derived.CompletedModel;
import dev.mkv.number.Rational;
import dev.mkv.number.Real;
import dev.mkv.sparse.Moves;
import dev.mkv.value.Data;
import dev.mkv.value.Matrix;
import dev.mkv.value.Notation;
import dev.mkv.value.Value;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Chains, matrices and counts, as the weighted graphs that files hold. */
final class Networks {
  private Networks() {}

  static Network of(Model chain) {
    // Building the chain finds a mistake in any row, and refuses a chain that is too large.
    chain.whole();
    StateSet states = chain.states();
    Model complete = CompletedModel.of(chain);
    boolean loops =
        chain.time() == Time.CONTINUOUS
            && SelfLoops.possibleIn(chain)
            && IntStream.range(0, states.size())
                .anyMatch(k -> !SelfLoops.rate(chain, states.digits(k)).isZero());
    return new Network(
        chain.time() == Time.DISCRETE ? Network.Kind.PROBABILITY : Network.Kind.RATE,
        loops,
        names(chain.stateValues()),
        state -> row(complete, states, state));
  }

  private static SortedMap<Integer, Real> row(Model chain, StateSet states, int state) {
    Transitions transitions = chain.row(states.digits(state));
    SortedMap<Integer, Real> row = new TreeMap<>();
    for (int k = 0; k < transitions.moves().size(); k++) {
      row.put(
          states.indexOf(transitions.moves().states().get(k)),
          transitions.moves().weights().get(k));
    }
    Real stay =
        chain.time() == Time.DISCRETE
            ? transitions.stay()
            : SelfLoops.rate(chain, states.digits(state));
    if (!stay.isZero()) {
      row.put(state, stay);
    }
    // A weight too small for a double must stay a move.
    row.replaceAll(
        (target, weight) ->
            weight instanceof Rational || weight.value() > Moves.FAINT
                ? weight
                : Real.within(Moves.FAINT, Moves.FAINT));
    return row;
  }

  static Network of(Matrix matrix) {
    matrix.requireWritable();
    int size = matrix.states().size();
    return new Network(
        Network.Kind.WEIGHT,
        false,
        names(matrix.states()),
        from -> {
          SortedMap<Integer, Real> row = new TreeMap<>();
          for (int to = 0; to < size; to++) {
            Real entry = matrix.cells().get(from, to).asReal();
            if (!entry.isZero()) {
              row.put(to, entry);
            }
          }
          return row;
        });
  }

  static Network of(Data data) {
    Counts counts = data.counts();
    return new Network(
        Network.Kind.COUNT,
        false,
        names(data.states()),
        from -> {
          SortedMap<Integer, Real> row = new TreeMap<>();
          for (int to : counts.targets(from)) {
            row.put(to, Rational.of(counts.get(from, to)));
          }
          return row;
        });
  }

  /** The states as a script writes them, which must tell them apart. */
  static List<String> names(List<Value> states) {
    Set<String> names = new LinkedHashSet<>();
    for (Value state : states) {
      if (!names.add(Notation.unabridged(state))) {
        throw new Failure(
            "two states would both be saved as " + Notation.unabridged(state),
            "give the states whole numbers or names");
      }
    }
    return new ArrayList<>(names);
  }
}
