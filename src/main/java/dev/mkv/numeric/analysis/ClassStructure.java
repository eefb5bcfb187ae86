package dev.mkv.numeric.analysis;

import dev.mkv.numeric.chain.FiniteChain;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.solve.Components;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.numeric.sparse.IntList;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** A chain's communicating classes, numbered in the order of their first states. */
public final class ClassStructure {
  private final FiniteChain chain;
  private final Components components;
  private final BitSet recurrent;
  private final int[] classOfComponent;
  private final int[] componentOfClass;
  private final int[] closedClasses;
  private @Nullable Cycles cycles;

  ClassStructure(FiniteChain chain, Components components) {
    this.chain = chain;
    this.components = components;
    recurrent = components.closedStates();
    classOfComponent = new int[components.count()];
    componentOfClass = new int[components.count()];
    var closed = new IntList();
    for (int state = 0, count = 0; count < components.count(); state++) {
      int component = components.of(state);
      if (components.firstState(component) == state) {
        if (recurrent.get(state)) {
          closed.add(count);
        }
        componentOfClass[count] = component;
        classOfComponent[component] = count++;
      }
    }
    closedClasses = closed.toArray();
  }

  public int classCount() {
    return componentOfClass.length;
  }

  public int classOf(int state) {
    return classOfComponent[components.of(state)];
  }

  /** The class's states, in rising order. */
  public int[] states(int classIndex) {
    return components.states(componentOfClass[classIndex]);
  }

  public int size(int classIndex) {
    return components.size(componentOfClass[classIndex]);
  }

  public int firstState(int classIndex) {
    return components.firstState(componentOfClass[classIndex]);
  }

  /** Whether no move leaves the class, which in a finite chain makes it recurrent. */
  public boolean closed(int classIndex) {
    return recurrent.get(firstState(classIndex));
  }

  /** The closed classes, in rising order. The array is shared, and nobody writes to it. */
  public int[] closedClasses() {
    return closedClasses;
  }

  /** The states outside the closed classes, in rising order. */
  public int[] transientStates() {
    return BitSets.complement(recurrent, chain.size()).stream().toArray();
  }

  /** The period in discrete time, or nothing if the class's one state is never returned to. */
  public OptionalInt period(int classIndex) {
    int period = cycles().period[classIndex];
    return period == 0 ? OptionalInt.empty() : OptionalInt.of(period);
  }

  /**
   * The cyclic classes in the order in which the chain visits them, starting with that of the first
   * state. The list is empty if the class has no period.
   */
  public List<int[]> cyclicClasses(int classIndex) {
    int period = cycles().period[classIndex];
    List<int[]> sets = new ArrayList<>();
    if (period == 0) {
      return sets;
    }
    int[] depth = cycles().depth;
    int[] states = states(classIndex);
    int[] sizes = new int[period];
    for (int state : states) {
      sizes[depth[state] % period]++;
    }
    for (int size : sizes) {
      sets.add(new int[size]);
    }
    for (int k = states.length - 1; k >= 0; k--) {
      int phase = depth[states[k]] % period;
      sets.get(phase)[--sizes[phase]] = states[k];
    }
    return sets;
  }

  Components components() {
    return components;
  }

  /** The states of the closed classes. */
  BitSet recurrent() {
    return recurrent;
  }

  private Cycles cycles() {
    if (cycles == null) {
      cycles = new Cycles();
    }
    return cycles;
  }

  /**
   * Each state's distance from the first of its class. The period is the greatest common divisor of
   * depth(i) + 1 - depth(j) over the class's moves and stays from i to j.
   */
  private final class Cycles {
    final int[] depth = new int[chain.size()];
    final int[] period = new int[classCount()];

    Cycles() {
      Arrays.fill(depth, -1);
      int[] queue = new int[chain.size()];
      for (int classIndex = 0; classIndex < period.length; classIndex++) {
        period[classIndex] = search(firstState(classIndex), queue);
      }
    }

    private int search(int root, int[] queue) {
      Moves moves = chain.moves();
      int divisor = 0;
      int tail = 0;
      queue[tail++] = root;
      depth[root] = 0;
      for (int head = 0; head < tail; head++) {
        int state = queue[head];
        if (canStay(state)) {
          divisor = 1;
        }
        for (int move = moves.start()[state]; move < moves.start()[state + 1]; move++) {
          int next = moves.target()[move];
          if (components.of(next) != components.of(root)) {
            continue;
          }
          if (depth[next] < 0) {
            depth[next] = depth[state] + 1;
            queue[tail++] = next;
          } else if (divisor != 1) {
            divisor = (int) Rational.gcd(divisor, depth[state] + 1 - depth[next]);
          }
        }
      }
      return divisor;
    }

    private boolean canStay(int state) {
      Vector stays = chain.stays();
      return stays.size() > 0 && !stays.isZero(state);
    }
  }
}
