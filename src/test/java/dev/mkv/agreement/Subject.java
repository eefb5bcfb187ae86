package dev.mkv.agreement;

import dev.mkv.numeric.real.Rational;
import java.util.List;
import java.util.function.UnaryOperator;

/** What a query is asked {@code of}: the model M, or a chain that is derived from it. */
record Subject(
    String text, UnaryOperator<Chain> derive, Chain chain, boolean keepsStart, boolean rational) {
  static Subject plain(RandomModel model) {
    return new Subject("M", c -> c, model.chain(Rational.ZERO), true, model.isRational());
  }

  /** A chain that is derived from this one, or this one if the choice does not apply to it. */
  Subject derived(Dice dice, RandomModel model) {
    Term kept = model.terms.condition(0);
    boolean some = chain.states.stream().anyMatch(chain.where(kept));
    int steps = chain.discrete ? dice.between(2, 3) : 1;
    return dice.make(
        () -> chain.discrete ? then("lazy", Chain::lazy, true) : this,
        () -> then("embedded", Chain::embedded, true),
        () ->
            chain.discrete || !model.stiff
                ? then("every(" + steps + ")", c -> c.every(steps), true)
                : this,
        () -> some ? then("restrict(" + kept + ")", c -> c.restrict(kept), false) : this,
        () -> returnsTo(kept) ? then("censor(" + kept + ")", c -> c.censor(kept), false) : this,
        () ->
            new Regime(chain).recurrent.size() == chain.states.size()
                ? then("reversed", Chain::reversed, true)
                : this);
  }

  private boolean returnsTo(Term kept) {
    return chain.states.stream()
        .allMatch(
            s -> chain.reached(List.of(s), any -> false).stream().anyMatch(chain.where(kept)));
  }

  private Subject then(String query, UnaryOperator<Chain> step, boolean sameStart) {
    return new Subject(
        "(" + query + " of " + text + ")",
        base -> step.apply(derive.apply(base)),
        step.apply(chain),
        keepsStart && sameStart,
        rational && (chain.discrete || !query.startsWith("every")));
  }
}
