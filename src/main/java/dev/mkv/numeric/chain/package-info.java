/**
 * Chains as successor functions over packed states, and their exploration into sparse rows.
 *
 * <p>Start at {@link Explorer}. It asks {@link Successors} for the {@link RowBuffer} of each state
 * of a {@link StateSet}, and gives a {@link FiniteChain}. {@link RowEdits}, {@link ListedRows},
 * {@link PowerRows} and {@link LumpabilityCheck} write the rows of chains that are made from
 * others.
 */
package dev.mkv.numeric.chain;
