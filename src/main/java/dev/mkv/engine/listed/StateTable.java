package dev.mkv.engine.listed;

import dev.mkv.base.Words;
import dev.mkv.model.Explored;
import dev.mkv.number.Rational;
import dev.mkv.number.Real;
import dev.mkv.value.Answerable;
import dev.mkv.value.Block;
import dev.mkv.value.Fields;
import dev.mkv.value.Lists;
import dev.mkv.value.Value;
import java.util.List;
import java.util.function.IntFunction;

/** A number for each state, worked out when it is read. It is 0 outside the explored part. */
record StateTable(Explored chain, String column, IntFunction<Real> entries) implements Answerable {

  @Override
  public Value at(List<Value> keys) {
    int index = chain.indexOf(keys.get(0));
    return Value.of(index < 0 ? Rational.ZERO : entries.apply(index));
  }

  private List<Value> numbers() {
    return Lists.lazy(chain.size(), index -> Value.of(entries.apply(index)));
  }

  @Override
  public String title() {
    return "the " + column + " for " + Words.count(chain.size(), "state");
  }

  @Override
  public List<Block> report() {
    List<Value> states = chain.states();
    List<Value> numbers = numbers();
    return List.of(
        new Block.Table(
            List.of(chain.model().space().heading(), column),
            Lists.lazy(states.size(), index -> List.of(states.get(index), numbers.get(index))),
            "state"));
  }

  @Override
  public Value data() {
    return Fields.of(List.of("states", "values"), Value.of(chain.states()), Value.of(numbers()));
  }
}
