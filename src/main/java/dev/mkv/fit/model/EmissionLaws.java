package dev.mkv.fit.model;

import dev.mkv.base.Failure;
import dev.mkv.fit.hidden.Emission;
import dev.mkv.lang.value.Distribution;
import dev.mkv.lang.value.Int;
import dev.mkv.lang.value.Label;
import dev.mkv.lang.value.LawFamily;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Notation;
import dev.mkv.lang.value.Num;
import dev.mkv.lang.value.Text;
import dev.mkv.lang.value.Value;
import dev.mkv.model.HiddenMarkov;
import dev.mkv.model.Model;
import dev.mkv.numeric.real.Real;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The laws of all the states of a hidden chain, split into their forms and the numbers in them.
 *
 * @param numbers each state's arguments or masses, one state after another
 */
record EmissionLaws(List<Form> forms, List<Real> numbers) {
  /** A kind of law, with its outcomes if it has no formula. */
  record Form(LawFamily kind, int arity, List<Value> outcomes) {}

  static EmissionLaws of(Model chain) {
    return of(chain, TracedFamily.allStates(chain));
  }

  static EmissionLaws of(Model chain, List<long[]> states) {
    List<Form> forms = new ArrayList<>();
    List<Real> numbers = new ArrayList<>();
    for (long[] state : states) {
      Distribution law = HiddenMarkov.emission(chain, state);
      Distribution.Formula formula = law.formula();
      List<Real> own = formula == null ? law.support().masses() : formula.arguments();
      numbers.addAll(own);
      Form form =
          formula == null
              ? new Form(LawFamily.LISTED, own.size(), law.support().outcomes())
              : new Form(formula.kind(), own.size(), List.of());
      if (!forms.isEmpty() && form.kind.hasDensity() != forms.get(0).kind.hasDensity()) {
        throw new Failure(
            "some states emit a discrete law and others a continuous one, and a probability cannot"
                + " be weighed against a density",
            "give all the states laws of one sort");
      }
      forms.add(form);
    }
    return new EmissionLaws(forms, numbers);
  }

  /** The numbers of one state's law. */
  List<Real> numbers(int state) {
    int from = forms.subList(0, state).stream().mapToInt(Form::arity).sum();
    return numbers.subList(from, from + forms.get(state).arity);
  }

  /** The forms, with the outcomes of each matched to what was shown: by value, or else by text. */
  List<Emission> against(EmittedData shown) {
    return Lists.mapped(
        forms,
        form -> {
          if (form.kind != LawFamily.LISTED) {
            return Emission.named(form.kind, form.arity);
          }
          Value first = form.outcomes.get(0);
          boolean numeric = first instanceof Int || first instanceof Num;
          Map<String, Integer> positions = new HashMap<>();
          for (Value outcome : form.outcomes) {
            positions.put(numeric ? key(outcome.asReal().value()) : key(outcome), positions.size());
          }
          int[] byLabel = new int[shown.labels().size()];
          Arrays.setAll(
              byLabel,
              label ->
                  positions.getOrDefault(
                      numeric ? key(shown.number(label)) : key(shown.labels().get(label)), -1));
          return new Emission(form.kind, form.arity, label -> byLabel[label]);
        });
  }

  private static String key(double number) {
    return Double.toString(number + 0.0);
  }

  private static String key(Value value) {
    return value instanceof Text || value instanceof Label ? value.asText() : Notation.of(value);
  }
}
