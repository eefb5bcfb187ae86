package dev.mkv.numeric.decision;

import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.numeric.sparse.IntList;
import java.util.Arrays;
import java.util.BitSet;

/**
 * The maximal end components of some choices: the largest sets of states in which those choices can
 * keep the process for ever, while it visits every one. Each is known by its first state, its
 * leader.
 */
final class EndComponents {
  private static final int[] NONE = {};

  /** The choices that stay in their end component. */
  final BitSet inner;

  /** The states that are in an end component. */
  final BitSet states;

  private final int[] leader;
  private final int[] next;

  /** Takes the leader of each state, where a state in no end component is its own. */
  EndComponents(BitSet inner, BitSet states, int[] leader) {
    this.inner = inner;
    this.states = states;
    this.leader = states.isEmpty() ? NONE : leader;
    next = new int[this.leader.length];
    Arrays.fill(next, -1);
    for (int state = next.length - 1; state >= 0; state--) {
      if (leader[state] != state) {
        next[state] = next[leader[state]];
        next[leader[state]] = state;
      }
    }
  }

  static EndComponents none() {
    return new EndComponents(new BitSet(), new BitSet(), NONE);
  }

  static EndComponents of(ChoiceGraph graph, BitSet choices) {
    return choices.isEmpty() ? none() : new EndComponentSearch(graph, choices).run();
  }

  /** The leader of a state's end component, or the state itself if it is in none. */
  int leader(int state) {
    return leader.length == 0 ? state : leader[state];
  }

  /** The next state of the same end component, or -1. */
  int next(int state) {
    return next.length == 0 ? -1 : next[state];
  }

  void addMembers(int leading, IntList list) {
    for (int state = leading; state >= 0; state = next(state)) {
      list.add(state);
    }
  }

  /** The states of the end component that has this leader, in rising order. */
  int[] members(int leading) {
    var list = new IntList();
    addMembers(leading, list);
    return list.toArray();
  }

  /** The leaders of the end components that have one of these states. */
  BitSet leadersOf(BitSet some) {
    var leaders = new BitSet();
    BitSets.intersection(some, states).stream().forEach(state -> leaders.set(leader(state)));
    return leaders;
  }

  /** The states of the end components that have these leaders. */
  BitSet ledBy(BitSet leaders) {
    var led = new BitSet();
    states.stream().filter(state -> leaders.get(leader(state))).forEach(led::set);
    return led;
  }
}
