package dev.mkv.model.sampler;

import dev.mkv.lang.check.Type;
import dev.mkv.lang.eval.CellDomain;
import dev.mkv.lang.value.Value;
import java.util.ArrayList;
import java.util.List;

/**
 * The structure of a formula, without the places of the cells that it reads. Two formulas have
 * equal keys only if they are the same function of their own cells, so that they can share a table
 * of values and compiled code.
 */
record FormulaKey(
    List<String> words, List<Type> types, List<Value> constants, List<CellDomain> domains) {
  FormulaKey() {
    this(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
  }

  void add(String word) {
    words.add(word);
  }

  void add(int number) {
    add(Integer.toString(number));
  }

  void add(CellDomain domain) {
    add("in");
    domains.add(domain);
  }
}
