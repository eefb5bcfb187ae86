package dev.mkv.query;

import dev.mkv.base.Words;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.RecordValue;
import dev.mkv.lang.value.ReportBlock;
import dev.mkv.lang.value.Reportable;
import dev.mkv.lang.value.Value;
import dev.mkv.model.Model;
import dev.mkv.numeric.real.Real;
import java.util.List;
import java.util.function.Function;

/**
 * The probability of ending in each of some finite closed classes, which is found when it is read.
 */
public record EndingChances(
    Model model, List<List<Value>> classes, Function<List<Value>, Real> chance)
    implements Reportable {
  @Override
  public Value at(List<Value> keys) {
    Value state = model.space().state(model.valuationOf(keys.get(0)));
    for (List<Value> states : classes) {
      if (states.contains(state)) {
        return Value.of(chance.apply(states));
      }
    }
    throw AbsorptionAnswer.transientState(state);
  }

  @Override
  public String title() {
    return "the probabilities of " + Words.count(classes.size(), "ending");
  }

  @Override
  public List<ReportBlock> report() {
    return AbsorptionAnswer.table(Lists.mapped(classes, Value::of), probabilities());
  }

  private List<Value> probabilities() {
    return Lists.mapped(classes, states -> Value.of(chance.apply(states)));
  }

  @Override
  public Value data() {
    return RecordValue.of(
        List.of("classes", "probabilities"),
        Value.of(Lists.mapped(classes, Value::of)),
        Value.of(probabilities()));
  }
}
