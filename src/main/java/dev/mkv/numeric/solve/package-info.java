/**
 * Graph algorithms and linear solvers on the moves of a chain, always with bounds.
 *
 * <p>Start at {@link Solver}, which makes a {@link LinearSystem} or a {@link ClassStationaryLaw}. A
 * system is solved one of its {@link Components} at a time: a single state by a division, and any
 * other by a {@code ComponentSystem}, which chooses between the subpackages {@code elimination} and
 * {@code iteration}. {@code AugmentedSystem} does the same for exact numbers and derivatives. See
 * docs/methods/structure.md.
 */
package dev.mkv.numeric.solve;
