/**
 * What every other package shares: failures, progress and cancellation, threads, and limits on
 * memory.
 */
package dev.mkv.base;
