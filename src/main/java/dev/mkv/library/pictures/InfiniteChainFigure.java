package dev.mkv.library.pictures;

import dev.mkv.base.Words;
import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.value.Int;
import dev.mkv.lang.value.Value;
import dev.mkv.model.ExactRow;
import dev.mkv.model.Model;
import dev.mkv.model.SparseDistribution;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Real;
import dev.mkv.plot.Figure;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** An infinite chain as a graph: the first states that it reaches, and one node for all others. */
final class InfiniteChainFigure {
  private static final int SHOWN = 5;

  private final Model model;
  private final List<long[]> states = new ArrayList<>();

  InfiniteChainFigure(Model model, long[] first) {
    this.model = model;
    states.add(first);
  }

  /** The chain's start, or else the state that has each variable at 0 or at its first value. */
  static long[] firstState(Model model) {
    Optional<SparseDistribution> start = model.start();
    if (start.isPresent()) {
      return start.get().states().get(0);
    }
    long[] valuation = new long[model.space().packing().cells()];
    for (StateSpace.Axis axis : model.space().axes()) {
      long[] atZero = valuation.clone();
      if (axis.value(valuation) instanceof Int && axis.write(Value.of(0), atZero)) {
        valuation = atZero;
      }
    }
    return valuation;
  }

  Figure figure(PlotCall plot) {
    List<Figure.Node> nodes = new ArrayList<>();
    List<Figure.Arrow> arrows = new ArrayList<>();
    for (int from = 0; from < states.size(); from++) {
      nodes.add(Figure.Node.unclassed(PlotCall.name(model.space().state(states.get(from)))));
      for (Map.Entry<Integer, Real> move : moves(from).entrySet()) {
        arrows.add(new Figure.Arrow(from, move.getKey(), ChainFigure.label(move.getValue())));
      }
    }
    if (arrows.stream().anyMatch(arrow -> arrow.to() == SHOWN)) {
      nodes.add(Figure.Node.unclassed("others"));
    }
    plot.note("the moves out of " + Words.count(states.size(), "state") + " of infinitely many");
    return new Figure.Graph(nodes, arrows);
  }

  /** The weight from a state to each node. */
  private Map<Integer, Real> moves(int from) {
    ExactRow row = model.row(states.get(from));
    Map<Integer, Real> weights = new TreeMap<>();
    if (model.time() == TimeKind.DISCRETE && !row.stay().isZero()) {
      weights.put(from, row.stay());
    }
    for (int k = 0; k < row.moves().size(); k++) {
      weights.merge(nodeOf(row.moves().states().get(k)), row.moves().weights().get(k), Real::plus);
    }
    return weights;
  }

  /**
   * The node of a state. A new state gets its own while there is room, and else the one for all
   * others.
   */
  private int nodeOf(long[] state) {
    int node = 0;
    while (node < states.size() && !Arrays.equals(states.get(node), state)) {
      node++;
    }
    if (node == states.size() && node < SHOWN) {
      states.add(state);
    }
    return node;
  }
}
