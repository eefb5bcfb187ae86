package dev.mkv.engine.lattice;

import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.RecordValue;
import dev.mkv.lang.value.ReportBlock;
import dev.mkv.lang.value.Reportable;
import dev.mkv.lang.value.Value;
import dev.mkv.model.Model;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Real;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * The mean time that a lattice walk spends in each state.
 *
 * @param shown the states that its report shows
 */
record LatticeVisits(Model model, List<Value> shown, Function<Value, Real> time)
    implements Reportable {
  private static final int SHOWN = 10;

  /** The report shows the states that differ a little from one state in their first coordinate. */
  static LatticeVisits around(Model model, long[] centre, Function<Value, Real> time) {
    List<Value> shown = new ArrayList<>();
    for (int offset = -SHOWN / 2; offset < SHOWN / 2; offset++) {
      long[] valuation = centre.clone();
      valuation[0] += offset;
      shown.add(model.space().state(valuation));
    }
    return new LatticeVisits(model, shown, time);
  }

  @Override
  public Value at(List<Value> keys) {
    return timeAt(keys.get(0));
  }

  private Value timeAt(Value state) {
    return Value.of(time.apply(state));
  }

  private String measure() {
    return model.time() == TimeKind.DISCRETE ? "visits" : "time spent";
  }

  @Override
  public String title() {
    return "the " + measure() + " for infinitely many states";
  }

  @Override
  public List<ReportBlock> report() {
    return List.of(
        new ReportBlock.Table(
            List.of(model.space().heading(), measure()),
            Lists.mapped(shown, state -> List.of(state, timeAt(state))),
            "state"),
        new ReportBlock.Remark("... and infinitely many more states"));
  }

  @Override
  public Value data() {
    return RecordValue.of(
        List.of("states", "values"), Value.of(shown), Value.of(Lists.mapped(shown, this::timeAt)));
  }
}
