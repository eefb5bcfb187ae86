/**
 * Compiles a large chain's rules, and functions of its states, to JVM bytecode.
 *
 * <p>Compiled code is only a shortcut. It computes with longs and doubles, and wherever it cannot
 * be sure of the evaluator's exact result, or meets an error, it gives up on that state with a
 * {@link dev.mkv.lang.compile.FallbackToEvaluator} and the evaluator takes over. So it contains no
 * error messages.
 */
package dev.mkv.lang.compile;
