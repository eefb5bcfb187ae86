/**
 * What a chain is, as a value, and how much of one is listed. Start at {@link Model}.
 *
 * <p>The packages below this one stand on it, each also on those before it here: {@code rules},
 * {@code sampler}, {@code far}, {@code declared}, and then {@code derived}, {@code loaded} and
 * {@code fitted}.
 */
package dev.mkv.model;
