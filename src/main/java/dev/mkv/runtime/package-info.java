/**
 * What stands behind the public API: checking and running a script under a host's {@link Settings},
 * and help, completion and reports.
 */
package dev.mkv.runtime;
