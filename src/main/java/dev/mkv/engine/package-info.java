/** The engines, each of which is one way of answering a {@link dev.mkv.query.Question}. */
package dev.mkv.engine;
