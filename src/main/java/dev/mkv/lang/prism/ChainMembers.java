package dev.mkv.lang.prism;

import dev.mkv.lang.check.ChainDefinition;
import dev.mkv.lang.check.RewardUse;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.value.Lists;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The names that a script's queries see in an imported model. */
final class ChainMembers {
  final Map<String, Term> terms = new LinkedHashMap<>();
  private final Map<String, Type.Member> types = new LinkedHashMap<>();

  void add(String name, Term term, Type.Kind kind) {
    terms.putIfAbsent(name, term);
    types.putIfAbsent(name, new Type.Member(term.type(), kind));
  }

  /**
   * Adds each structure as {@code rewards.NAME}. One with no name is named by its number, as in
   * {@code r1}.
   */
  void addRewards(List<RewardStructure> rewards) {
    var names = new MkvNames(Set.of());
    for (int k = 0; k < rewards.size(); k++) {
      RewardStructure each = rewards.get(k);
      String wanted = each.name().isEmpty() ? "r" + (k + 1) : each.name();
      add(
          RewardUse.PREFIX + names.fresh(wanted),
          each.rate(),
          each.onAction().isEmpty() ? Type.Kind.STATE_REWARD : Type.Kind.MOVE_REWARD);
    }
  }

  Type.Chain type(ChainDefinition chain) {
    List<Variable> inputs = Lists.mapped(chain.parameters(), ChainDefinition.Parameter::variable);
    return new Type.Chain(
        chain.states().state().type(),
        chain.time(),
        types,
        new Type.Fields(Lists.mapped(inputs, Variable::name), Lists.mapped(inputs, Variable::type)),
        Type.Fields.of(List.of()),
        events(chain.dynamics()));
  }

  private static Set<String> events(ChainDefinition.Dynamics dynamics) {
    Set<String> names = new LinkedHashSet<>();
    dynamics.rules().forEach(rule -> names.add(RewardCounters.name(rule.event())));
    dynamics.joints().forEach(joint -> names.add(RewardCounters.name(joint.event())));
    names.remove("");
    return names;
  }
}
