package dev.mkv.numeric.simulation;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class TrailTest {
  @Test
  void statesComeBackInAnyOrder() {
    var random = new SplittableRandom(1);
    for (int cells : new int[] {1, 2, 50}) {
      var trail = new CompressedPath(cells, bytes -> {});
      List<long[]> states = new ArrayList<>();
      long[] valuation = new long[cells];
      for (int k = 0; k < 9000; k++) {
        if (random.nextInt(5) == 0) {
          trail.repeat();
        } else {
          valuation[random.nextInt(cells)] = random.nextLong(1L << random.nextInt(1, 62));
          trail.add(valuation);
        }
        states.add(valuation.clone());
      }
      CompressedPath.Reader reader = trail.new Reader();
      for (int k = 0; k < 2 * states.size(); k++) {
        int index = k < states.size() ? k : random.nextInt(states.size());
        assertArrayEquals(states.get(index), reader.at(index));
      }
    }
  }

  @Test
  void aStepOfASmallChainTakesLittleMoreThanAByte() {
    var bytes = new AtomicLong();
    var trail = new CompressedPath(1, bytes::addAndGet);
    var random = new SplittableRandom(2);
    for (int k = 0; k < 1_000_000; k++) {
      trail.add(new long[] {random.nextInt(20)});
    }
    assertTrue(bytes.get() < 1_250_000, bytes + " bytes");
  }
}
