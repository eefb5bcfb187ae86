package dev.mkv.engine.listed;

import dev.mkv.base.Words;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.RecordValue;
import dev.mkv.lang.value.ReportBlock;
import dev.mkv.lang.value.Reportable;
import dev.mkv.lang.value.Value;
import dev.mkv.model.ListedChain;
import dev.mkv.numeric.analysis.Absorption;
import dev.mkv.numeric.analysis.ClassStructure;
import dev.mkv.numeric.analysis.ListedLaw;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.sparse.Vector;
import dev.mkv.query.AbsorptionAnswer;
import dev.mkv.query.TimeDistribution;
import java.util.List;

/** The closed class in which a listed chain ends, and when. */
record ListedAbsorption(ListedChain chain, Absorption absorption) implements AbsorptionAnswer {

  @Override
  public TimeDistribution time() {
    return new TimeDistribution(absorption.time(), chain.chain().time());
  }

  @Override
  public Reportable into() {
    return new Into();
  }

  /** The probability of ending in each closed class. */
  private final class Into implements Reportable {
    private final ClassStructure structure = chain.analysis().structure();

    @Override
    public Value at(List<Value> keys) {
      int index = chain.indexOf(keys.get(0));
      if (index >= 0 && !structure.closed(structure.classOf(index))) {
        throw AbsorptionAnswer.transientState(keys.get(0));
      }
      return Value.of(index < 0 ? Rational.ZERO : absorption.into(structure.classOf(index)));
    }

    private List<Value> classes() {
      int[] reached = absorption.reachedClasses();
      return Lists.lazy(reached.length, k -> chain.states(structure.states(reached[k])));
    }

    private List<Value> probabilities() {
      int[] reached = absorption.reachedClasses();
      if (reached.length <= 2) {
        return Lists.lazy(reached.length, k -> Value.of(absorption.into(reached[k])));
      }
      Vector all = absorption.intoAll();
      return Lists.lazy(all.size(), k -> Value.of(ListedLaw.entry(all, k)));
    }

    @Override
    public String title() {
      return "the probabilities of " + Words.count(classes().size(), "ending");
    }

    @Override
    public List<ReportBlock> report() {
      return AbsorptionAnswer.table(classes(), probabilities());
    }

    @Override
    public Value data() {
      return RecordValue.of(
          List.of("classes", "probabilities"), Value.of(classes()), Value.of(probabilities()));
    }
  }
}
