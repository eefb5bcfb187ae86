/**
 * Answers questions with a horizon one step at a time, where the chain or what is asked of it reads
 * {@code step}. Only the states that can be occupied at a step are listed.
 */
package dev.mkv.engine.stepwise;
