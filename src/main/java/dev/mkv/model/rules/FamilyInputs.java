package dev.mkv.model.rules;

import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.value.Value;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The variables in which the members of a family differ, with the values of one member as a sample.
 *
 * <p>What is built from the sample leaves the inputs open where it can. Where it needs the value of
 * one, as for the target of a move, that input is <em>fixed</em>, and the result holds only for the
 * members that agree with the sample on it.
 */
public final class FamilyInputs {
  private final Set<Variable> inputs;
  private final Env sample;
  private final List<Variable> fixed = new ArrayList<>();

  public FamilyInputs(Collection<Variable> inputs, Env sample) {
    this.inputs = new HashSet<>(inputs);
    this.sample = sample;
  }

  public Set<Variable> variables() {
    return inputs;
  }

  /** The inputs that a term reads. */
  public List<Variable> readBy(Term term) {
    List<Variable> read = new ArrayList<>(Terms.free(term));
    read.retainAll(inputs);
    return read;
  }

  /** Fixes the inputs that a term reads. */
  public void fix(Term term) {
    for (Variable input : readBy(term)) {
      if (!fixed.contains(input)) {
        fixed.add(input);
      }
    }
  }

  /** Whether a member has the sample's value of each fixed input. */
  @SuppressWarnings("ReferenceEquality") // Identity spares a walk through a long table.
  public boolean admits(Env member) {
    for (Variable input : fixed) {
      Value own = member.get(input);
      Value wanted = sample.get(input);
      if (own != wanted && !own.equals(wanted)) {
        return false;
      }
    }
    return true;
  }
}
