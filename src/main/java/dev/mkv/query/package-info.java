/**
 * What can be asked of a chain, apart from how it is answered.
 *
 * <p>A built-in builds a {@link Question} out of {@link Quantity quantities}, {@link StateCondition
 * conditions} and a {@link StartingPoint}. The {@link Planner} puts it to one {@link Engine} after
 * another, and {@link Refusals} words what none of them can answer.
 */
package dev.mkv.query;
