/**
 * Types models and properties in the PRISM language, and lowers them to the terms and commands of
 * mkv's own chains. Start with {@link PrismChain}.
 */
package dev.mkv.lang.prism;
