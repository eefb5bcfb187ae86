package dev.mkv.lang.prism;

import dev.mkv.lang.check.Term;
import java.util.Map;

/**
 * A reward structure of a model. Its terms are reals over the variables of the state.
 *
 * @param name empty if it has none
 * @param inState what a state earns in a step or a unit of time
 * @param onAction what a move earns, by the name of its event, which is empty if it has none
 * @param rate the mean of what a state and its moves earn in a step or a unit of time. In an {@code
 *     mdp} it reads the action.
 */
public record RewardStructure(String name, Term inState, Map<String, Term> onAction, Term rate) {
  /** The structure in which each step or unit of time earns 1. */
  static final RewardStructure TIME =
      new RewardStructure("", PrismTerms.ONE, Map.of(), PrismTerms.ONE);
}
