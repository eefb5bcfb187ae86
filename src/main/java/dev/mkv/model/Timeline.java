package dev.mkv.model;

import dev.mkv.chain.StateSet;
import dev.mkv.chain.Stride;
import dev.mkv.sparse.Transfer;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The states that a discrete chain can occupy, one step after another. Only their rows are read,
 * and a step is listed again only if it may differ from the one before.
 */
public final class Timeline {
  /** The most steps that are taken one by one. */
  public static final long MAX_STEPS = 100_000_000;

  /** A box this small is shown whole, as it is for a chain that does not change. */
  private static final int SHOWN_WHOLE = 10_000;

  private final Model model;
  private final Schedule schedule;
  private Numbered states;
  private BitSet stops = new BitSet();
  private @Nullable Stride stride;
  private long step;
  private long turned = -1;
  private long edition;

  /** Starts at step 0, in these distinct states. */
  public Timeline(Model model, List<long[]> starts) {
    this.model = model;
    schedule = Schedule.of(model);
    states = new Numbered(model, StateSet.of(model.space().packing(), starts));
  }

  public long step() {
    return step;
  }

  /** The states that can be occupied now. */
  public Numbered states() {
    return states;
  }

  /** All the chain's states if they are few, and else those that can be occupied now. */
  public Numbered shown() {
    return model.reachableOnly() || model.space().packing().boxSize() > SHOWN_WHOLE
        ? states
        : new Numbered(model, model.states());
  }

  /** Grows whenever the states, the stops or the stride change. */
  public long edition() {
    return edition;
  }

  /** Ends the paths that are in these states now. Nobody may change the set. */
  public void stop(BitSet ended) {
    if (!ended.equals(stops)) {
      stops = ended;
      stride = null;
      edition++;
    }
  }

  /** The step that is about to be taken. */
  public Stride stride() {
    if (turned != step) {
      turned = step;
      stride = schedule.turnTo(step) ? null : stride;
    }
    if (stride == null) {
      schedule.expect(states.size());
      stride = Stride.list(states.stateSet(), stops, schedule, states.effort().monitor());
      edition++;
    }
    return stride;
  }

  /** Takes the step, and gives its weights. */
  public Transfer advance() {
    Stride taken = stride();
    step++;
    if (!taken.to().equals(taken.from())) {
      states = new Numbered(model, taken.to());
      stops = new BitSet();
      stride = null;
      edition++;
    }
    return taken.transfer();
  }
}
