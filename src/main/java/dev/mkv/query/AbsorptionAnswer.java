package dev.mkv.query;

import dev.mkv.base.Failure;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Notation;
import dev.mkv.lang.value.RecordValue;
import dev.mkv.lang.value.ReportBlock;
import dev.mkv.lang.value.Reportable;
import dev.mkv.lang.value.Value;
import java.util.ArrayList;
import java.util.List;

/** The answer to a {@link Question.Absorption}. */
public interface AbsorptionAnswer extends Reportable {
  List<String> FIELDS = List.of("into", "time");

  /** The refusal of a transient state that is asked for as a place of absorption. */
  static Failure transientState(Value state) {
    return new Failure(
        "the chain cannot end in " + Notation.of(state) + ", which is transient",
        "name a state of a closed class; `reach to` gives the chance of passing through a state");
  }

  /** The table of some closed classes, each with the probability of ending in it. */
  static List<ReportBlock> table(List<Value> classes, List<Value> probabilities) {
    List<List<Value>> rows =
        Lists.lazy(
            classes.size(),
            k -> {
              List<Value> states = classes.get(k).items();
              return List.of(
                  states.size() == 1 ? states.get(0) : classes.get(k), probabilities.get(k));
            });
    return List.of(new ReportBlock.Table(List.of("ends in", "probability"), rows, "ending"));
  }

  /** The probability of ending in each closed class. */
  Reportable into();

  TimeDistribution time();

  @Override
  default Value field(String name) {
    return name.equals("into") ? into() : time();
  }

  @Override
  default String title() {
    return "an absorption";
  }

  @Override
  default List<ReportBlock> report() {
    List<ReportBlock> blocks = new ArrayList<>(into().report());
    blocks.add(new ReportBlock.Remark("time to get there: " + time().describe()));
    return blocks;
  }

  @Override
  default Value data() {
    return RecordValue.of(FIELDS, into(), time());
  }
}
