/**
 * The engine behind {@code minimize} and {@code maximize}, which answers a question about a
 * decision process under the best policy.
 */
@NullMarked
package dev.mkv.engine.decision;

import org.jspecify.annotations.NullMarked;
