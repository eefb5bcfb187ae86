package dev.mkv.lang.prism;

import dev.mkv.lang.check.Term;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is measured inside the brackets of P, S, R or T. Its conditions may hold further operators.
 */
public sealed interface PathMeasure {
  /** The terms directly inside it. */
  List<Term> terms();

  /** The probability that the first move leads to a goal. */
  record NextState(Term goal) implements PathMeasure {
    @Override
    public List<Term> terms() {
      return List.of(goal);
    }
  }

  /**
   * The probability of being in a goal at some point that is within all the limits, when another
   * condition has held until then; or that of the opposite, if it is {@code negated}.
   */
  record Until(Term holding, Term goal, List<Limit> limits, boolean negated)
      implements PathMeasure {
    @Override
    public List<Term> terms() {
      List<Term> terms = new ArrayList<>(List.of(holding, goal));
      for (Limit limit : limits) {
        terms.add(limit.value.term());
        if (limit.reward != null) {
          terms.add(limit.reward.rate());
        }
      }
      return terms;
    }
  }

  /** The long-run share of time in which a condition holds. */
  record LongRunShare(Term condition) implements PathMeasure {
    @Override
    public List<Term> terms() {
      return List.of(condition);
    }
  }

  /** The mean reward until a goal, which is infinite if the goal may be missed. */
  record RewardToGoal(RewardStructure reward, Term goal) implements PathMeasure {
    @Override
    public List<Term> terms() {
      return List.of(reward.rate(), goal);
    }
  }

  /** The mean reward up to a time, or for ever. */
  record RewardUpTo(RewardStructure reward, Term.@Nullable Argument time) implements PathMeasure {
    @Override
    public List<Term> terms() {
      return time == null ? List.of(reward.rate()) : List.of(reward.rate(), time.term());
    }
  }

  /** The mean reward of the state at a time. */
  record RewardAt(RewardStructure reward, Term.Argument time) implements PathMeasure {
    @Override
    public List<Term> terms() {
      return List.of(reward.inState(), time.term());
    }
  }

  /** The long-run reward in a step or a unit of time. */
  record LongRunReward(RewardStructure reward) implements PathMeasure {
    @Override
    public List<Term> terms() {
      return List.of(reward.rate());
    }
  }

  /**
   * A lower or an upper limit on the reward that a path has earned, or on its time if there is no
   * reward.
   */
  record Limit(
      @Nullable RewardStructure reward, boolean upper, boolean strict, Term.Argument value) {}
}
