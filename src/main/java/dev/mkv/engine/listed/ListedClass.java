package dev.mkv.engine.listed;

import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Value;
import dev.mkv.model.ListedChain;
import dev.mkv.numeric.analysis.ClassStructure;
import dev.mkv.numeric.infinite.RecurrenceClass;
import dev.mkv.query.ChainStructure;
import java.util.List;
import java.util.OptionalInt;

/** The class of a listed chain that has a given index, when the listing holds all of that class. */
public record ListedClass(ListedChain chain, int index)
    implements ChainStructure.CommunicatingClass {
  private ClassStructure graph() {
    return chain.analysis().structure();
  }

  @Override
  public Value states() {
    return chain.states(graph().states(index));
  }

  @Override
  public RecurrenceClass kind() {
    return graph().closed(index) ? RecurrenceClass.POSITIVE : RecurrenceClass.TRANSIENT;
  }

  @Override
  public OptionalInt period() {
    return graph().period(index);
  }

  @Override
  public List<Value> cyclicSets() {
    return Lists.mapped(graph().cyclicClasses(index), chain::states);
  }
}
