/** The evaluator of typed trees, whose exact arithmetic is what a script means. */
package dev.mkv.lang.eval;
