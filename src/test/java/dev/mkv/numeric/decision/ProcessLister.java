package dev.mkv.numeric.decision;

import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.IntList;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Lists a process choice by choice, for tests. */
final class ProcessLister {
  private final TimeKind time;
  private final IntList first = new IntList();
  private final IntList start = new IntList();
  private final IntList target = new IntList();
  private final List<Real> weights = new ArrayList<>();
  private final List<Real> stays = new ArrayList<>();
  private final List<Real> rewards = new ArrayList<>();

  ProcessLister(TimeKind time) {
    this.time = time;
    start.add(0);
  }

  /** Begins the next state. */
  ProcessLister state() {
    first.add(rewards.size());
    return this;
  }

  /** Adds a choice to the last state. In discrete time it stays with what its moves leave of 1. */
  ProcessLister choice(Real reward, Map<Integer, ? extends Real> row) {
    Real stay = Rational.ONE;
    for (Map.Entry<Integer, Real> move : new TreeMap<Integer, Real>(row).entrySet()) {
      if (move.getKey() != first.size() - 1 && !move.getValue().isZero()) {
        target.add(move.getKey());
        weights.add(move.getValue());
        stay = stay.minus(move.getValue());
      }
    }
    start.add(target.size());
    rewards.add(reward);
    if (time == TimeKind.DISCRETE) {
      stays.add(stay);
    }
    return this;
  }

  Vector rewards() {
    return Vector.of(rewards);
  }

  ListedProcess process() {
    int[] firstChoice = Arrays.copyOf(first.toArray(), first.size() + 1);
    firstChoice[first.size()] = rewards.size();
    Moves moves = Moves.of(start.toArray(), target.toArray(), weights.toArray(new Real[0]));
    return new ListedProcess(time, firstChoice, moves, Vector.of(stays), Integer::toString);
  }
}
