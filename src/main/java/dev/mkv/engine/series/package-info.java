/** Answers questions about a chain on a line whose answers are sums of series. */
package dev.mkv.engine.series;
