/** Decision processes with their choices listed, and the chains that they become under a policy. */
@NullMarked
package dev.mkv.model.decision;

import org.jspecify.annotations.NullMarked;
