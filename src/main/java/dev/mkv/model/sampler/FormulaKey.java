package dev.mkv.model.sampler;

import dev.mkv.check.Type;
import dev.mkv.eval.Domain;
import dev.mkv.value.Value;
import java.util.ArrayList;
import java.util.List;

/**
 * A formula's form, in the order of reading. Two have equal marks only if they are the same
 * function of what they read.
 */
record FormulaKey(
    List<String> words, List<Type> types, List<Value> constants, List<Domain> domains) {
  FormulaKey() {
    this(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
  }

  void add(String word) {
    words.add(word);
  }

  void add(int number) {
    add(Integer.toString(number));
  }

  void add(Domain domain) {
    add("in");
    domains.add(domain);
  }
}
