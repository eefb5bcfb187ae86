/** Answers questions about a branching process from its generating function. */
package dev.mkv.engine.branching;
