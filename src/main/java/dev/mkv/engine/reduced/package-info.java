/**
 * Engines that answer a question about an infinite chain by asking simpler ones. {@link
 * dev.mkv.engine.reduced.ReductionEngine} asks them of the same chain, and the others ask them of
 * the chains that it was made from.
 */
package dev.mkv.engine.reduced;
