package dev.mkv.numeric.decision;

import dev.mkv.base.MemoryLimit;
import dev.mkv.numeric.sparse.IntList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/** A choice for each state and step, held as the steps at which a state's choice changes. */
final class StepPolicy {
  private static final double BYTES_A_CHANGE = 32;
  private static final int CHANGES_A_CHECK = 1 << 20;

  /** The choice at the earliest step that has been set, and each state's latest recorded change. */
  private final int[] current;

  private final int[] latest;

  /** For each change: the choice made after its step, that step, and the state's change before. */
  private final IntList choices = new IntList();

  private final IntList steps = new IntList();
  private final IntList earlier = new IntList();

  /** Each state's changes by rising step, once they have been asked for. */
  private final Map<Integer, int[]> byState = new HashMap<>();

  StepPolicy(ListedProcess process) {
    current = Arrays.copyOf(process.firstChoice(), process.size());
    latest = new int[process.size()];
    Arrays.fill(latest, -1);
  }

  /** Records a choice. The steps of a state come in falling order. */
  void set(int state, int step, int choice) {
    if (choice != current[state]) {
      if (steps.size() % CHANGES_A_CHECK == CHANGES_A_CHECK - 1) {
        MemoryLimit.require(
            BYTES_A_CHANGE * steps.size(), "the policy of every step", "use a shorter horizon");
      }
      choices.add(current[state]);
      steps.add(step);
      earlier.add(latest[state]);
      latest[state] = steps.size() - 1;
      current[state] = choice;
    }
  }

  int choice(int state, int step) {
    if (latest[state] < 0 || step <= steps.get(latest[state])) {
      return current[state];
    }
    int[] changes = byState.computeIfAbsent(state, this::changesOf);
    int low = 0;
    int high = changes.length;
    while (high - low > 1) {
      int middle = (low + high) >>> 1;
      if (steps.get(changes[middle]) < step) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return choices.get(changes[low]);
  }

  private int[] changesOf(int state) {
    return IntStream.iterate(latest[state], change -> change >= 0, earlier::get).toArray();
  }
}
