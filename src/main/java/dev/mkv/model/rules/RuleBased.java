package dev.mkv.model.rules;

import dev.mkv.lang.check.Type;
import dev.mkv.model.Model;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A chain whose rows may be given by guarded commands. */
public interface RuleBased {
  /** The rules that give its rows by themselves, or null if they do not, as in a sampler. */
  @Nullable ChainRules rules();

  static @Nullable ChainRules rulesOf(Model model) {
    return model instanceof RuleBased own ? own.rules() : null;
  }

  /** Whether a chain's own rules have a {@code for z ~ LAW}. */
  static boolean drawsFromLaws(Model model) {
    ChainRules rules = rulesOf(model);
    return rules != null
        && rules.terms().stream().anyMatch(term -> term.type() instanceof Type.Law);
  }

  /** The rules of a derived chain, or null if its base has none or they cannot be rewritten. */
  static @Nullable ChainRules rewritten(
      Model base, Model derived, Function<GuardedCommands, Optional<GuardedCommands>> rewrite) {
    ChainRules rules = rulesOf(base);
    return rules == null ? null : rules.rewritten(derived, rewrite);
  }
}
