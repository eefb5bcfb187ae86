package dev.mkv.numeric.simulation;

/**
 * What a run earns before it stops.
 *
 * <p>A discounted run with no horizon is ended by Russian roulette, which adds no bias: whenever a
 * reward has come to count for little, a coin either ends the run or doubles all later rewards.
 */
final class RewardTrial implements Trial {
  private static final double LITTLE = 0x1p-20;

  private final Run run;
  private final boolean discrete;
  private final RewardSchedule tariff;
  private final Observable reward;
  private final Observable stops;
  private final boolean timed;
  private final TrapDetector traps;
  private double boost;

  /** The run's steps until it last earned or stopped. It does neither in a trap. */
  private long untrapped;

  RewardTrial(
      SimulationJob job,
      Run run,
      RewardSchedule tariff,
      Observable reward,
      Observable stops,
      long mostSteps) {
    this.run = run;
    this.tariff = tariff;
    this.reward = reward;
    this.stops = stops;
    discrete = job.isDiscrete();
    timed = reward.readsStep() || stops.readsStep();
    traps = new TrapDetector(job, run, stops, reward, mostSteps);
  }

  @Override
  public double play() {
    double sum = 0;
    boost = 1;
    untrapped = 0;
    while (!isOver()) {
      long step = run.steps();
      double time = run.time();
      int share = run.share();
      if (discrete && !tariff.onMoves() && step == tariff.lastStep()) {
        // The last state's row is not needed, and a fit may lack it.
        return sum + tariff.weight(step) * reward.at(run.state(), step);
      }
      double hold = run.step();
      if (hold == Double.POSITIVE_INFINITY && !timed) {
        return sum + forEver(step, time);
      }
      double weight = share == 0 ? 0 : share * boost * weight(step, time, hold);
      double earned = weight == 0 ? 0 : weight * reward.on(run.left(), run.state(), step);
      double looping = !discrete && tariff.onMoves() ? reward.bySelfLoops(run.left()) : 0;
      sum += earned;
      sum += looping == 0 ? 0 : share * boost * tariff.worthOfStay(time, hold) * looping;
      untrapped = earned == 0 && looping == 0 ? untrapped : step;
    }
    return sum;
  }

  @Override
  public long steps(Run ended) {
    boolean mayBeTrapped = tariff.horizon() == Double.POSITIVE_INFINITY && tariff.discount() == 0;
    return mayBeTrapped ? untrapped : ended.steps();
  }

  private double weight(long step, double time, double hold) {
    if (discrete) {
      return tariff.weight(step);
    }
    if (tariff.onMoves()) {
      return run.time() <= tariff.horizon() ? tariff.worth(run.time()) : 0;
    }
    return tariff.worthOfStay(time, hold);
  }

  /** What is earned in a state that is never left. */
  private double forEver(long step, double time) {
    double rate =
        !discrete && tariff.onMoves()
            ? reward.bySelfLoops(run.state())
            : reward.at(run.state(), step);
    if (rate == 0) {
      return 0;
    }
    double weight =
        discrete ? tariff.weightFrom(step) : tariff.worthOfStay(time, Double.POSITIVE_INFINITY);
    if (weight == Double.POSITIVE_INFINITY) {
      throw traps.endless();
    }
    return boost * weight * rate;
  }

  private boolean isOver() {
    if (discrete ? run.steps() > tariff.lastStep() : run.time() >= tariff.horizon()) {
      return true;
    }
    if ((timed || !run.stayed()) && stops.isMetBy(run.walker(), run.steps())) {
      untrapped = run.steps();
      return true;
    }
    if (tariff.horizon() < Double.POSITIVE_INFINITY) {
      run.requireFewJumps(tariff.horizon());
      return false;
    }
    return tariff.discount() == 0 ? traps.holdRun() : losesRoulette();
  }

  private boolean losesRoulette() {
    traps.requireSteps();
    double worth = discrete ? tariff.weight(Math.max(1, run.steps())) : tariff.worth(run.time());
    for (; boost * worth < LITTLE; boost *= 2) {
      if (run.tossesHeads()) {
        return true;
      }
    }
    return false;
  }
}
