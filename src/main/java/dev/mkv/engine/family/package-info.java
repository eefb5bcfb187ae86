/**
 * Answers questions with a horizon about many members of one small discrete family. The family is
 * compiled once with its parameters as inputs, so a further member is never lowered or listed. What
 * is not certain here is left to the later engines, which also word every error. Read {@link
 * dev.mkv.engine.family.FamilyEngine} first.
 */
package dev.mkv.engine.family;
