/**
 * A chain's rules, as {@link GuardedCommands}: how a declaration is lowered to them, how they are
 * rewritten for a derived chain, and how rows are read from them. {@link RowReader} defines what
 * they mean.
 */
package dev.mkv.model.rules;
