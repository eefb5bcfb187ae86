package dev.mkv.numeric.solve;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mkv.base.Monitor;
import dev.mkv.numeric.sparse.Moves;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** The one-pass components of a line, against Tarjan's search. */
class LineComponentsTest {
  @Test
  void theyAreTheSameClassesAndNumberedDownstreamFirst() {
    var random = new SplittableRandom(5);
    for (int trial = 0; trial < 500; trial++) {
      int size = random.nextInt(1, 12);
      var stopped = new BitSet();
      stopped.set(random.nextInt(2 * size));
      stopped.clear(size, 2 * size);
      Moves moves = line(size, random);
      int[] quick = Objects.requireNonNull(LineComponents.of(moves, stopped));
      int[] searched = new ComponentSearch(moves, stopped, Monitor.NONE).run();
      assertEquals(Arrays.stream(searched).max(), Arrays.stream(quick).max());
      for (int i = 0; i < size; i++) {
        for (int j = 0; j < size; j++) {
          assertEquals(searched[i] == searched[j], quick[i] == quick[j]);
        }
        for (int move = moves.start()[i]; move < moves.start()[i + 1]; move++) {
          assertTrue(stopped.get(i) || quick[moves.target()[move]] <= quick[i]);
        }
      }
    }
  }

  private static Moves line(int size, SplittableRandom random) {
    int[] start = new int[size + 1];
    int[] target = new int[2 * size];
    for (int state = 0, count = 0; state < size; start[++state] = count) {
      for (int next = state - 1; next <= state + 1; next += 2) {
        if (next >= 0 && next < size && random.nextInt(3) > 0) {
          target[count++] = next;
        }
      }
    }
    double[] weight = new double[target.length];
    Arrays.fill(weight, 1);
    return new Moves(start, target, weight, 0);
  }
}
