package dev.mkv.model;

import dev.mkv.check.Type;
import dev.mkv.eval.StateSpace;
import dev.mkv.syntax.ScriptError;
import dev.mkv.value.Distribution;
import dev.mkv.value.Notation;

/**
 * A chain that may have an {@code emit} line, so that its states are seen only by what they emit.
 */
public interface HiddenMarkov {
  boolean emits();

  static boolean emits(Model model) {
    return model instanceof HiddenMarkov hidden && hidden.emits();
  }

  /** The law of what a state shows, in a chain that emits. */
  static Distribution emission(Model model, long[] digits) {
    StateSpace space = model.space();
    try {
      return (Distribution)
          model
              .workspace
              .evaluator()
              .evaluate(model.meaning(Type.Chain.EMISSION), space.bind(digits, model.env()));
    } catch (ScriptError error) {
      throw error.prefixed("in state " + Notation.of(space.state(digits)) + ", ");
    }
  }
}
