/**
 * Chains made from other chains, such as lazy, reversed, censored and lumped ones. Start at {@link
 * Derivations}.
 */
package dev.mkv.model.derived;
