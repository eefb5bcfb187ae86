/**
 * The built-ins that turn a decision process into a chain: {@code minimize}, {@code maximize} and
 * {@code follow}.
 */
@NullMarked
package dev.mkv.library.decision;

import org.jspecify.annotations.NullMarked;
