/**
 * Answers questions about a finite chain that does not change, by listing the states that its start
 * reaches and solving on them.
 */
package dev.mkv.engine.listed;
