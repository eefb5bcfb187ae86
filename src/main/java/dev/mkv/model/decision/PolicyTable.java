package dev.mkv.model.decision;

import dev.mkv.base.Failure;
import dev.mkv.base.Words;
import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.value.Int;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Notation;
import dev.mkv.lang.value.RecordValue;
import dev.mkv.lang.value.ReportBlock;
import dev.mkv.lang.value.Reportable;
import dev.mkv.lang.value.Sequence;
import dev.mkv.lang.value.Value;
import dev.mkv.model.ActionTaken;
import dev.mkv.model.declared.DecisionProcess;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The action that a best policy takes in each state, and with a horizon at each step. */
public final class PolicyTable implements Reportable {
  /** No more runs than this are worked out for printing. */
  private static final int MAX_RUNS = 10_000;

  private final BestPolicy policy;
  private final DecisionProcess process;
  private final List<Value> states;

  PolicyTable(BestPolicy policy) {
    this.policy = policy;
    process = policy.listings().apply(0).process();
    states = policy.states().states();
  }

  /** The states that it covers, in their order. */
  public List<Value> states() {
    return states;
  }

  /** The space that those states lie in. */
  public StateSpace space() {
    return process.space();
  }

  /** What the process calls its action. */
  public String actionName() {
    return process.choices().action().name();
  }

  /** The number of steps at which it chooses, if it changes with the step. */
  public OptionalInt horizon() {
    return policy.horizon();
  }

  /**
   * The action in a numbered state at a step, which is {@link ActionTaken#NONE} in an absorbing
   * state.
   */
  public Value action(int state, int step) {
    return policy.choice(state, step).action();
  }

  /**
   * In an absorbing state all actions are equally good, so this gives the first that would be
   * allowed.
   */
  @Override
  public Value at(List<Value> keys) {
    int state = policy.indexOf(keys.get(0));
    int step = keys.size() == 1 ? 0 : policy.checked(keys.get(1).asLong());
    Value action = action(state, step);
    if (!ActionTaken.NONE.equals(action)) {
      return action;
    }

    List<Value> allowed =
        process.choices().actionsIn(policy.states().stateSet().valuation(state), step);
    if (allowed.isEmpty()) {
      throw new Failure(
          Notation.of(keys.get(0)) + " is absorbing, so no action is taken there",
          "ask about another state");
    }
    return allowed.get(0);
  }

  @Override
  public String title() {
    return "a policy for " + Words.count(states.size(), "state");
  }

  /** A row for each state and step at which an action is taken. */
  public ReportBlock.Table rows() {
    int steps = horizon().orElse(1);
    Sequence.checkLength((double) steps * states.size());
    int[] taken =
        IntStream.range(0, steps * states.size())
            .filter(k -> !ActionTaken.NONE.equals(action(k % states.size(), k / states.size())))
            .toArray();
    return new ReportBlock.Table(
        timed("step", List.of("state", "action")),
        Lists.lazy(
            taken.length,
            k -> {
              int state = taken[k] % states.size();
              int step = taken[k] / states.size();
              return timed(Value.of(step), List.of(states.get(state), action(state, step)));
            }),
        "row");
  }

  /** Puts a cell for the step before some others, if the policy changes with the step. */
  private <T> List<T> timed(T step, List<T> cells) {
    return horizon().isEmpty() ? cells : Stream.concat(Stream.of(step), cells.stream()).toList();
  }

  @Override
  public Value data() {
    ReportBlock.Table table = rows();
    return Value.of(
        Lists.lazy(table.rows().size(), k -> new RecordValue(table.header(), table.rows().get(k))));
  }

  /**
   * A line for each run of states with one action, within each run of steps at which the policy is
   * the same.
   */
  @Override
  public List<ReportBlock> report() {
    List<List<Value>> lines = new ArrayList<>();
    int steps = horizon().orElse(1);
    int first = 0;
    while (first < steps && lines.size() < MAX_RUNS) {
      int last = first;
      while (last + 1 < steps && isSame(first, last + 1)) {
        last++;
      }
      addRuns(
          lines, first, Value.of(first == last ? Integer.toString(first) : first + ".." + last));
      first = last + 1;
    }

    boolean cut = lines.size() >= MAX_RUNS;
    return List.of(
        new ReportBlock.Table(
            timed("step", List.of(space().heading(), actionName())),
            lines,
            shown -> (cut ? "at least " : "") + Words.count(lines.size() - shown, "more run")));
  }

  private boolean isSame(int step, int other) {
    process.workspace.settings().monitor().progress("reading the policy", Double.NaN);
    return IntStream.range(0, states.size())
        .allMatch(state -> action(state, step).equals(action(state, other)));
  }

  private void addRuns(List<List<Value>> lines, int step, Value steps) {
    int first = 0;
    while (first < states.size() && lines.size() < MAX_RUNS) {
      Value action = action(first, step);
      int last = first;
      while (last + 1 < states.size() && action(last + 1, step).equals(action)) {
        last++;
      }
      lines.add(timed(steps, List.of(run(first, last), shown(action))));
      first = last + 1;
    }
  }

  private static Value shown(Value action) {
    if (ActionTaken.NONE.equals(action)) {
      return Value.of("(absorbing)");
    }
    return Value.of("").equals(action) ? Value.of("(unnamed)") : action;
  }

  private Value run(int first, int last) {
    Value from = states.get(first);
    Value to = states.get(last);
    if (first == last) {
      return Value.of(Notation.unabridged(from));
    }
    boolean range = from instanceof Int && to.asLong() - from.asLong() == last - first;
    return Value.of(
        Notation.unabridged(from)
            + (range ? ".." : last == first + 1 ? ", " : " to ")
            + Notation.unabridged(to));
  }
}
