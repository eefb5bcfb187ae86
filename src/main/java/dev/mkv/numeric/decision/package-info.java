/**
 * Markov decision processes on numbered states: the best value of a criterion, with a proved bound,
 * and a policy that attains it.
 *
 * <p>Read {@link dev.mkv.numeric.decision.DecisionSolver} first. It takes a {@link
 * dev.mkv.numeric.decision.ListedProcess} and a {@link dev.mkv.numeric.decision.Criterion}, and
 * gives an {@link dev.mkv.numeric.decision.Optimum}.
 */
@NullMarked
package dev.mkv.numeric.decision;

import org.jspecify.annotations.NullMarked;
