/**
 * Graph algorithms and linear solvers on the moves of a chain, always with bounds.
 *
 * <p>Start at {@link Solver}, which makes a {@link LinearSystem} or an {@link ClassStationaryLaw}.
 * A system is solved one of its {@link Components} at a time: a single state by a division, and any
 * other by a {@code ComponentSystem}, which chooses between the subpackages {@code elimination} and
 * {@code iteration}. {@code AugmentedSystem} does the same in other arithmetics. See
 * docs/methods/structure.md.
 */
package dev.mkv.numeric.solve;
