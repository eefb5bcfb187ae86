package dev.mkv.engine.listed;

import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Matrix;
import dev.mkv.lang.value.Value;
import dev.mkv.model.BalanceCheck;
import dev.mkv.model.ListedChain;
import dev.mkv.numeric.analysis.ClassStructure;
import dev.mkv.numeric.analysis.InitialLaw;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.query.ChainStructure;
import dev.mkv.query.Refusals;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;

/** The structure of a finite chain, read from the graph of its moves. */
final class ListedStructure implements ChainStructure {
  private final ListedChain chain;
  private final BalanceCheck balance;

  ListedStructure(ListedChain chain) {
    this.chain = chain;
    balance = new BalanceCheck(chain);
  }

  private ClassStructure graph() {
    return chain.analysis().structure();
  }

  @Override
  public boolean irreducible() {
    return graph().classCount() == 1;
  }

  @Override
  public List<Integer> periods(boolean closedOnly) {
    ClassStructure graph = graph();
    Set<Integer> periods = new TreeSet<>();
    for (int k = 0; k < graph.classCount(); k++) {
      if (graph.closed(k) || !closedOnly) {
        graph.period(k).ifPresent(periods::add);
      }
    }
    return List.copyOf(periods);
  }

  @Override
  public List<CommunicatingClass> classes() {
    return Lists.lazy(graph().classCount(), index -> new ListedClass(chain, index));
  }

  @Override
  public boolean reversible() {
    return balance.reversible();
  }

  @Override
  public boolean doublyStochastic() {
    return balance.doublyStochastic();
  }

  @Override
  public Counts counts() {
    ClassStructure graph = graph();
    long recurrent = 0;
    for (int closed : graph.closedClasses()) {
      recurrent += graph.size(closed);
    }
    return new Counts(
        OptionalLong.of(chain.size()),
        OptionalLong.of(chain.chain().moves().count()),
        OptionalLong.of(graph.classCount()),
        OptionalLong.of(graph.closedClasses().length),
        OptionalLong.of(chain.size() - recurrent));
  }

  /** The limit of the matrix over a long time. It fails if a closed class has a period. */
  Value limit() {
    if (chain.chain().time() == TimeKind.DISCRETE) {
      for (int closed : graph().closedClasses()) {
        int period = graph().period(closed).orElseThrow();
        if (period > 1) {
          throw Refusals.noLimit(
              "state " + chain.chain().names().apply(graph().firstState(closed)), period);
        }
      }
    }
    return new Matrix(
        "a matrix",
        chain.states(),
        chain.model()::indexOf,
        (i, j) -> Value.of(chain.analysis().longRun(InitialLaw.at(i)).probability(j)));
  }
}
