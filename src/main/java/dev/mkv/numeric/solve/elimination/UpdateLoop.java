package dev.mkv.numeric.solve.elimination;

import static java.lang.Math.fma;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/**
 * The loop that does nearly all the work of a large elimination. Measure after any change here.
 *
 * <p>HotSpot 17 vectorises it reliably only if it reads at most five arrays, is compiled on its
 * own, and has been seen to run long. So it is called through a method handle, which is not inlined
 * unless it is a constant, and it is warmed up on long rows.
 */
final class UpdateLoop {
  /** Shorter loops gain little, and could undo the warm-up. */
  static final int SHORTEST = 64;

  private static final int LEAST_FRONT = 160;
  private static final int REHEARSAL_LENGTH = 1024;
  private static final int MAX_REHEARSALS = 5000;
  private static final double WORK_PER_REHEARSAL = 2e5;

  private final MethodHandle loop;

  private UpdateLoop() {
    Class<double[]> row = double[].class;
    MethodType type =
        MethodType.methodType(
            void.class, double[][].class, row, row, int.class, int.class, int.class);
    try {
      loop = MethodHandles.lookup().findStatic(UpdateLoop.class, "loop", type);
    } catch (ReflectiveOperationException impossible) {
      throw new LinkageError("the kernel has no loop", impossible);
    }
  }

  /** A kernel that is ready for this work, or null if the fronts are too small to repay one. */
  static @Nullable UpdateLoop of(FrontSchedule schedule) {
    if (schedule.widest() < LEAST_FRONT) {
      return null;
    }
    var kernel = new UpdateLoop();
    var rows = new double[5][REHEARSAL_LENGTH];
    for (int k = 0; k < Math.min(MAX_REHEARSALS, schedule.totalWork() / WORK_PER_REHEARSAL); k++) {
      kernel.addGroup(rows, rows[3], rows[4], 0, 0, REHEARSAL_LENGTH - k % SHORTEST);
    }
    return kernel;
  }

  /** Adds {@code row[p] × rows[p]}, for p from k to k + 2, to some columns of each of two rows. */
  void addGroup(double[][] rows, double[] one, double[] two, int k, int begin, int end) {
    try {
      loop.invokeExact(rows, one, two, k, begin, end);
    } catch (RuntimeException | Error unchecked) {
      throw unchecked;
    } catch (Throwable impossible) {
      throw new AssertionError(impossible);
    }
  }

  static void loop(double[][] rows, double[] one, double[] two, int k, int begin, int end) {
    double a0 = one[k];
    double a1 = one[k + 1];
    double a2 = one[k + 2];
    double b0 = two[k];
    double b1 = two[k + 1];
    double b2 = two[k + 2];
    double[] p0 = rows[k];
    double[] p1 = rows[k + 1];
    double[] p2 = rows[k + 2];
    for (int j = begin; j < end; j++) {
      double x0 = p0[j];
      double x1 = p1[j];
      double x2 = p2[j];
      one[j] = fma(a0, x0, fma(a1, x1, fma(a2, x2, one[j])));
      two[j] = fma(b0, x0, fma(b1, x1, fma(b2, x2, two[j])));
    }
  }
}
