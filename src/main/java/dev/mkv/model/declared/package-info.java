/**
 * The chains that a script declares. {@link DeclaredModel} brings together their rules, their
 * samplers and the analysis of infinite chains.
 */
package dev.mkv.model.declared;
