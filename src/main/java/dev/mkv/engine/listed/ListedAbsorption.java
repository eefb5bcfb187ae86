package dev.mkv.engine.listed;

import dev.mkv.analysis.Absorption;
import dev.mkv.analysis.ListedLaw;
import dev.mkv.analysis.Structure;
import dev.mkv.base.Words;
import dev.mkv.model.Explored;
import dev.mkv.number.Rational;
import dev.mkv.query.Absorbed;
import dev.mkv.query.TimeDistribution;
import dev.mkv.sparse.Vector;
import dev.mkv.value.Answerable;
import dev.mkv.value.Block;
import dev.mkv.value.Fields;
import dev.mkv.value.Lists;
import dev.mkv.value.Value;
import java.util.List;

/** The closed class in which a listed chain ends, and when. */
record ListedAbsorption(Explored chain, Absorption absorption) implements Absorbed {

  @Override
  public TimeDistribution time() {
    return new TimeDistribution(absorption.time(), chain.chain().time());
  }

  @Override
  public Answerable into() {
    return new Into();
  }

  /** The probability of each ending. */
  private final class Into implements Answerable {
    private final Structure structure = chain.analysis().structure();

    @Override
    public Value at(List<Value> keys) {
      int index = chain.indexOf(keys.get(0));
      if (index >= 0 && !structure.closed(structure.classOf(index))) {
        throw Absorbed.transientState(keys.get(0));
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
    public List<Block> report() {
      return Absorbed.table(classes(), probabilities());
    }

    @Override
    public Value data() {
      return Fields.of(
          List.of("classes", "probabilities"), Value.of(classes()), Value.of(probabilities()));
    }
  }
}
