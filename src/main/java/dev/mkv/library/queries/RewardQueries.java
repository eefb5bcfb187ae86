package dev.mkv.library.queries;

import static dev.mkv.library.call.Builtin.query;

import dev.mkv.analysis.Earnings;
import dev.mkv.analysis.Rewards;
import dev.mkv.analysis.StateLaw;
import dev.mkv.chain.Stride;
import dev.mkv.chain.Time;
import dev.mkv.check.Signature;
import dev.mkv.check.Site;
import dev.mkv.check.Type;
import dev.mkv.library.call.Builtin;
import dev.mkv.library.call.Examples;
import dev.mkv.library.call.Invocation;
import dev.mkv.library.call.ReachablePart;
import dev.mkv.model.Explored;
import dev.mkv.model.StateFunction;
import dev.mkv.model.StepFunction;
import dev.mkv.model.Timeline;
import dev.mkv.number.Rational;
import dev.mkv.number.Real;
import dev.mkv.syntax.ScriptError;
import dev.mkv.value.Value;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;

/** Queries that add up a reward along the way. */
public final class RewardQueries {
  private static final Signature.Parameter[] CLAUSES = {
    ReachablePart.FROM,
    Signature.Parameter.of("within", Signature.Role.TIME).optional(),
    Signature.Parameter.of("until", Signature.Role.STATES).optional(),
    Signature.Parameter.of("discount", Type.REAL).optional(),
    Signature.Parameter.of("timing", Type.STRING).optional()
  };

  private final Invocation call;
  private final boolean onMoves;
  private final Accounting accounting;

  private RewardQueries(Invocation call, boolean onMoves) {
    this.call = call;
    this.onMoves = onMoves;
    accounting = Accounting.of(call);
  }

  public static List<Builtin> all() {
    return List.of(
        query("total", Signature.Parameter.of("X", Signature.Role.QUANTITY))
            .clauses(CLAUSES)
            .help(
                "The expected sum of X over the steps from 0, or its integral in continuous time."
                    + " `within n` ends it before step n, and `until` before the first of some"
                    + " states. `discount 0.035` weights step k by 1.035^-k, and time t by"
                    + " exp(-0.035 t). `timing \"end\"` sums steps 1 to n, and `timing \"middle\"`"
                    + " is the mean of both sums.")
            .example(Examples.WEATHER + "total(state == wet) from dry within 31")
            .typed(site -> type(site, false), call -> new RewardQueries(call, false).answer()),
        query("flow", Signature.Parameter.of("X", Signature.Role.MOVE_QUANTITY))
            .clauses(CLAUSES)
            .help(
                "As `total`, for a reward on moves: X also sees `next`, the state moved to, and"
                    + " counts at the step that it leaves. A branch to the same state is a move"
                    + " too. With no `within`, `until` or `discount`, it is the long-run rate.")
            .example(Examples.QUEUE + "flow(next < state)")
            .typed(site -> type(site, true), call -> new RewardQueries(call, true).answer()));
  }

  private static Type type(Site site, boolean onMoves) {
    if (site.has("timing") && site.chain().time() == Time.CONTINUOUS) {
      throw site.error(
          "timing",
          "a continuous chain has no cycles to count at the start, middle or end of",
          "remove `timing`: the total is an integral, and needs no half-cycle correction");
    }
    if (site.has("timing") && onMoves && isRate(site::has)) {
      throw site.error(
          "timing",
          "with no end or discount this is a long-run rate, which has no `timing`",
          "add `within`, `until` or `discount` for a total, or remove `timing`");
    }
    Accounting.check(site);
    return Type.REAL;
  }

  public static boolean isRate(Predicate<String> given) {
    return !given.test("within") && !given.test("until") && !given.test("discount");
  }

  /** What a {@code flow} earns in a step or a unit of time, under a law on its chain. */
  public static Real rate(Invocation flow, Explored chain, StateLaw law) {
    return new RewardQueries(flow, true).earnings(chain, new BitSet()).rate(law, chain.effort());
  }

  private Value answer() {
    if (onMoves && isRate(call::has)) {
      return DistributionQueries.longRun(call, (chain, law) -> Value.of(rate(call, chain, law)));
    }
    if (call.has("within") && ForwardPass.isNeeded(call, "X", "until")) {
      return Value.of(stepByStep(ForwardPass.steps(call, "within", call.value("within"))));
    }
    if (call.usesStep("X")) {
      throw new ScriptError(call.argument("X").span(), StateFunction.needsHorizon());
    }
    ReachablePart reachable = ReachablePart.of(call);
    Explored chain = reachable.explored();
    BitSet stops = call.states("until", chain);
    Real horizon = call.has("within") ? call.time("within", call.value("within")) : null;
    reachable.needingRows(horizon == null ? null : rowsNeeded(horizon), stops);
    Rewards rewards =
        chain.rewards.get(
            call.key("X", "until", "discount", "timing"), () -> rewards(chain, stops));
    return Value.of(
        horizon == null
            ? rewards.forever(reachable.start())
            : rewards.within(reachable.start(), horizon));
  }

  /** The steps that are taken to earn all that counts by a horizon. */
  private Real rowsNeeded(Real horizon) {
    return call.model().time() == Time.CONTINUOUS || horizon.isZero()
        ? horizon
        : horizon.plus(Real.of((onMoves ? 0 : -1) + (accounting.atEnd().isZero() ? 0 : 1)));
  }

  private Rewards rewards(Explored chain, BitSet stops) {
    Earnings earnings = earnings(chain, stops);
    if (!accounting.atEnd().isZero()) {
      earnings =
          earnings.mixed(
              accounting.atStart(),
              accounting.atEnd().times(accounting.factor()),
              chain.stride(stops).transfer());
    }
    return new Rewards(chain.analysis(), earnings, stops, accounting.discount());
  }

  private Earnings earnings(Explored chain, BitSet stops) {
    StepFunction reward = call.stepFunction("X");
    if (reward.usesStep()) {
      throw new ScriptError(call.argument("X").span(), StateFunction.needsHorizon());
    }
    return onMoves
        ? earnings(reward, chain.movesEarning(reward, stops))
        : Earnings.of(reward.measure(chain, stops));
  }

  private static Earnings earnings(StepFunction reward, Stride stride) {
    return Earnings.ofMoves(stride.transfer(), reward.measure(stride));
  }

  private Real stepByStep(long horizon) {
    var pass = new ForwardPass(call);
    Timeline timeline = pass.timeline();

    StepFunction reward = call.stepFunction("X");
    Real factor = accounting.factor();
    long last = accounting.atEnd().isZero() ? horizon - 1 : horizon;
    Real gained = Rational.ZERO;
    Real lost = Rational.ZERO;
    Earnings earnings = null;
    long edition = -1;
    for (long step = 0; step <= last && timeline.states().size() > 0; step++) {
      BitSet stops = pass.states("until");
      timeline.stop(stops);
      Real weight = accounting.weight(step, horizon);
      if (!weight.isZero()) {
        Stride stride = onMoves ? timeline.stride() : null;
        if (reward.turnTo(step) || earnings == null || edition != timeline.edition()) {
          earnings =
              stride != null
                  ? earnings(reward, stride)
                  : Earnings.of(reward.measure(timeline.states(), stops));
          edition = timeline.edition();
        }
        gained = gained.plus(weight.times(pass.mass().dot(earnings.gains())));
        lost = lost.plus(weight.times(pass.mass().dot(earnings.losses())));
      }
      if (step < last) {
        pass.advance(last, factor);
      }
    }
    return Earnings.net(gained, lost, call.workspace().effort());
  }
}
