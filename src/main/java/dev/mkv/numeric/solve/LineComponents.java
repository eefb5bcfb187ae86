package dev.mkv.numeric.solve;

import dev.mkv.numeric.sparse.IntList;
import dev.mkv.numeric.sparse.Moves;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** The strong components of a chain that moves only between neighbours, in one pass. */
final class LineComponents {
  private LineComponents() {}

  /** Each state's component, numbered downstream first; or null if some move skips a state. */
  static int @Nullable [] of(Moves moves, BitSet stopped) {
    int[] start = moves.start();
    int[] target = moves.target();
    // A component is a run of states. Run k starts at firsts[k], and may be entered from below.
    var firsts = new IntList();
    var enteredFromBelow = new BitSet();
    boolean belowRises = false;
    for (int state = 0, stop = stopped.nextSetBit(0); state < start.length - 1; state++) {
      boolean falls = false;
      boolean rises = false;
      for (int move = start[state]; move < start[state + 1] && state != stop; move++) {
        int step = target[move] - state;
        if (step * (long) step != 1) {
          return null;
        }
        falls |= step < 0;
        rises |= step > 0;
      }
      stop = state == stop ? stopped.nextSetBit(state + 1) : stop;
      if (!(falls && belowRises)) {
        enteredFromBelow.set(firsts.size(), belowRises);
        firsts.add(state);
      }
      belowRises = rises;
    }
    firsts.add(moves.size());
    return number(firsts, enteredFromBelow, moves.size());
  }

  /** A run that is entered from below is numbered before the runs that lead up to it. */
  private static int[] number(IntList firsts, BitSet enteredFromBelow, int size) {
    int[] componentOf = new int[size];
    int numbered = 0;
    for (int run = 0; run + 1 < firsts.size(); run++) {
      for (int k = run, waiting = numbered; k >= waiting && !enteredFromBelow.get(run + 1); k--) {
        Arrays.fill(componentOf, firsts.get(k), firsts.get(k + 1), numbered++);
      }
    }
    return componentOf;
  }
}
