package dev.mkv.model.sampler;

import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.eval.StateSpace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The scope of a formula, which is the cells of the state that it reads, and its {@link
 * FormulaKey}.
 */
final class FormulaScope {
  /** In the order in which they are first read. */
  final List<StateSpace.Axis> read = new ArrayList<>();

  final FormulaKey key = new FormulaKey();

  private final CellVariables cells;
  private final Map<Variable, Integer> numbers = new HashMap<>();

  FormulaScope(CellVariables cells, LocalFormula formula) {
    this.cells = cells;
    formula.describe(this::visit, key);
  }

  int[] cells() {
    int count = 0;
    for (StateSpace.Axis axis : read) {
      count += axis.cells();
    }
    int[] all = new int[count];
    count = 0;
    for (StateSpace.Axis axis : read) {
      for (int k = 0; k < axis.cells(); k++) {
        all[count++] = axis.firstCell() + k;
      }
    }
    return all;
  }

  private void visit(Term term) {
    key.add(term.getClass().getName());
    key.types().add(term.type());
    if (term instanceof Term.Constant constant) {
      key.constants().add(constant.value());
    } else if (term instanceof Term.Read variable) {
      StateSpace.Axis place = cells.place(term);
      if (place != null && !numbers.containsKey(variable.variable())) {
        read.add(place);
        key.add(place.domain());
      }
      mark(variable.variable());
    } else {
      if (term instanceof Term.Primitive primitive) {
        key.add(primitive.operator().name());
      } else if (term instanceof Term.Call call) {
        key.add(call.builtin().name());
        key.words().addAll(call.arguments().keySet());
        call.members().forEach(member -> key.add(member.name()));
      }
      Terms.bound(term).forEach(this::mark);
      List<Term> children = Terms.children(term);
      key.add(children.size());
      children.forEach(this::visit);
    }
  }

  private void mark(Variable variable) {
    numbers.putIfAbsent(variable, numbers.size());
    key.add(numbers.get(variable));
  }
}
