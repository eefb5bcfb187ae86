/**
 * What a chain is, as a value, and how much of one is listed. Start at {@link Model}.
 *
 * <p>The subpackages build on this one, and each may use those before it in this order: {@code
 * rules}, {@code sampler}, {@code infinite}, {@code declared}, and then {@code derived} and {@code
 * loaded}.
 */
package dev.mkv.model;
