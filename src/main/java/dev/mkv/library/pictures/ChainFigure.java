package dev.mkv.library.pictures;

import dev.mkv.base.Words;
import dev.mkv.model.ExactRow;
import dev.mkv.model.ListedChain;
import dev.mkv.model.Model;
import dev.mkv.numeric.analysis.ClassStructure;
import dev.mkv.numeric.chain.StateSet;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.CorrectDigits;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.plot.Figure;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A chain as a graph: its states and moves if they are few, and else its classes. */
final class ChainFigure {
  private static final int MAX_NODES = 30;
  private static final int MAX_ARROWS = 100;

  private final ListedChain chain;
  private final ClassStructure structure;
  private final List<Figure.Node> nodes = new ArrayList<>();
  private final List<Figure.Arrow> arrows = new ArrayList<>();
  private final boolean small;

  ChainFigure(Model model) {
    chain = model.everyRow();
    structure = chain.analysis().structure();
    small = chain.size() <= MAX_NODES && chain.chain().moves().count() <= MAX_ARROWS;
    if (small) {
      addStates(model);
    } else {
      addClasses();
    }
  }

  Figure figure(PlotCall plot) {
    if (!small) {
      plot.note("the classes of " + Words.count(chain.size(), "state"));
    }
    return new Figure.Graph(nodes, arrows);
  }

  private void addStates(Model model) {
    StateSet states = model.states();
    for (int from = 0; from < states.size(); from++) {
      int group = structure.classOf(from);
      nodes.add(
          new Figure.Node(PlotCall.name(chain.states().get(from)), group, structure.closed(group)));
      ExactRow row = model.row(states.valuation(from));
      if (model.time() == TimeKind.DISCRETE && !row.stay().isZero()) {
        arrows.add(new Figure.Arrow(from, from, label(row.stay())));
      }
      for (int k = 0; k < row.moves().size(); k++) {
        arrows.add(
            new Figure.Arrow(
                from,
                states.indexOf(row.moves().states().get(k)),
                label(row.moves().weights().get(k))));
      }
    }
  }

  static String label(Real weight) {
    return CorrectDigits.of(weight, 3);
  }

  /**
   * Adds a node for each communicating class. If there are too many, the transient classes share
   * one node, and the closed classes after the first few share another.
   */
  private void addClasses() {
    Map<Integer, List<Integer>> members = new LinkedHashMap<>();
    boolean many = structure.classCount() > MAX_NODES;
    for (int k = 0, closed = 0; k < structure.classCount(); k++) {
      int key = !many ? k : !structure.closed(k) ? -1 : closed++ < MAX_NODES / 4 ? k : -2;
      members.computeIfAbsent(key, absent -> new ArrayList<>()).add(k);
    }
    int[] nodeOf = new int[structure.classCount()];
    for (List<Integer> classes : members.values()) {
      classes.forEach(k -> nodeOf[k] = nodes.size());
      nodes.add(new Figure.Node(describe(classes), nodes.size(), structure.closed(classes.get(0))));
    }
    boolean[][] joined = new boolean[nodes.size()][nodes.size()];
    Moves moves = chain.chain().moves();
    for (int state = 0; state < moves.size(); state++) {
      int from = nodeOf[structure.classOf(state)];
      for (int move = moves.start()[state]; move < moves.start()[state + 1]; move++) {
        int to = nodeOf[structure.classOf(moves.target()[move])];
        if (from != to && !joined[from][to]) {
          joined[from][to] = true;
          arrows.add(new Figure.Arrow(from, to, ""));
        }
      }
    }
  }

  private String describe(List<Integer> classes) {
    long states = classes.stream().mapToLong(structure::size).sum();
    String first = PlotCall.name(chain.states().get(structure.firstState(classes.get(0))));
    if (classes.size() > 1) {
      return Words.count(states, "state") + " in " + Words.count(classes.size(), "class");
    }
    return states == 1 ? first : first + " and " + Words.grouped(states - 1) + " more";
  }
}
