package dev.mkv.numeric.solve;

import dev.mkv.base.ComputeSettings;
import dev.mkv.base.MemoryLimit;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.solve.elimination.EliminationPlan;
import dev.mkv.numeric.sparse.Moves;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Makes the linear systems of one chain, and keeps their factors.
 *
 * <p>A component's matrix depends only on its states and the killing rate, so systems that have a
 * component in common share its factors.
 */
public final class Solver {
  /** Smaller components are factored again sooner than a great many of them are kept. */
  private static final int MIN_KEPT_STATES = 16;

  /** The share of the tolerance that iteration tries for, so that every promised digit prints. */
  private static final double AIM = 0.01;

  /** The share of the tolerance within which an answer is not worth another method. */
  private static final double SHARP = 0.05;

  /** Errors add up from component to component, so each aims by its size, down to this share. */
  private static final double LEAST_SHARE = 0.01;

  final Moves moves;
  final ComputeSettings settings;
  final PlanCache plans;
  private final Map<Key, Kept> leastRecentFirst = new LinkedHashMap<>();
  private double keptBytes;
  private @Nullable Solver plain;

  public Solver(Moves moves, ComputeSettings settings, PlanCache plans) {
    this.moves = moves;
    this.settings = settings;
    this.plans = plans;
  }

  /** The system on {@code unknown}, a union of components, with a rate of killing of 0 or more. */
  public LinearSystem system(Components components, BitSet unknown, Real killing) {
    return new LinearSystem(this, components, unknown, killing);
  }

  /** The long run inside a closed class of several states, which are given in rising order. */
  public ClassStationaryLaw classLaw(int[] states) {
    return new ClassStationaryLaw(this, states);
  }

  /** The solver of these moves without their augmentation. */
  Solver plain() {
    if (plain == null) {
      plain = moves.isAugmented() ? new Solver(moves.plain(), settings, plans) : this;
    }
    return plain;
  }

  ComponentSystem block(int[] states, Real killing) {
    if (states.length < MIN_KEPT_STATES) {
      return new ComponentSystem(this, states, killing);
    }
    var key = new Key(states, killing);
    Kept kept = leastRecentFirst.remove(key);
    if (kept == null) {
      makeRoom();
    } else {
      keptBytes -= kept.bytes;
    }
    ComponentSystem block = kept == null ? new ComponentSystem(this, states, killing) : kept.block;
    leastRecentFirst.put(key, new Kept(block, block.bytes()));
    keptBytes += block.bytes();
    return block;
  }

  /** A plan of elimination that fits in memory and in {@code mostFlops}, if there is one. */
  Optional<EliminationPlan> plan(Moves part, double mostFlops) {
    Optional<EliminationPlan> plan =
        mostFlops < 0 ? Optional.empty() : plans.find(part, mostFlops, settings.monitor());
    return plan.isPresent() && plan.get().bytes() <= MemoryLimit.limit() ? plan : Optional.empty();
  }

  /** The relative error that iteration should leave in a whole answer. */
  double aim() {
    return AIM * Math.min(settings.tolerance(), 1);
  }

  /** The relative error that iteration should add on a component of this size. */
  double aim(int states) {
    return aim() * Math.max(LEAST_SHARE, (double) states / moves.size());
  }

  /** The relative error within which an answer is not worth another method. */
  double sharp() {
    return SHARP * settings.tolerance();
  }

  public boolean isSharp(Real answer) {
    return isSharp(answer.plain().value(), answer.plain().bound());
  }

  boolean isSharp(double value, double bound) {
    return settings.accepts(bound / SHARP, value);
  }

  private void makeRoom() {
    Iterator<Kept> blocks = leastRecentFirst.values().iterator();
    while (keptBytes > MemoryLimit.limit() / 4 && blocks.hasNext()) {
      keptBytes -= blocks.next().bytes();
      blocks.remove();
    }
  }

  private record Kept(ComponentSystem block, double bytes) {}

  private static final class Key {
    private final int[] states;
    private final double rate;
    private final double bound;

    Key(int[] states, Real killing) {
      this.states = states;
      rate = killing.value();
      bound = killing.bound();
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Key key
          && rate == key.rate
          && bound == key.bound
          && Arrays.equals(states, key.states);
    }

    @Override
    public int hashCode() {
      return 31 * states[0] + Double.hashCode(rate);
    }
  }
}
