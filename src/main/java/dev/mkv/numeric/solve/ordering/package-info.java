/**
 * Chooses the order in which to eliminate states, from the graph of the moves alone.
 *
 * <p>Start at {@link Ordering} and its {@code OrderingChooser}. A graph with no cycle is a {@link
 * ForestOrdering}. Any other is cut into {@code Blocks} by {@code NestedDissection} or {@code
 * MinimumDegree}, and {@code SymbolicFactorisation} turns those into a {@link FrontTree}. A poor
 * order costs time, and never accuracy.
 */
package dev.mkv.numeric.solve.ordering;
