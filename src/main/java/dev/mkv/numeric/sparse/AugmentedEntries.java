package dev.mkv.numeric.sparse;

import dev.mkv.base.Failure;
import dev.mkv.numeric.real.Augmented;
import dev.mkv.numeric.real.Real;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The entries of a vector or a matrix, of which at least one is {@link Augmented}. */
public final class AugmentedEntries {
  final Real[] entries;
  private final Augmented witness;

  private AugmentedEntries(Real[] entries, Augmented witness) {
    this.entries = entries;
    this.witness = witness;
  }

  /** Null if all the numbers are ordinary. It takes over the array. */
  static @Nullable AugmentedEntries of(Real[] entries) {
    Augmented witness = Augmented.among(Arrays.asList(entries));
    return witness == null ? null : new AugmentedEntries(entries, witness);
  }

  boolean isExact() {
    return witness.isExact();
  }

  /** A placeholder for the array of doubles, which spoils any result that is computed from it. */
  double[] blanks() {
    double[] blanks = new double[entries.length];
    Arrays.fill(blanks, Double.NaN);
    return blanks;
  }

  /** The refusal of work in doubles, which would lose the augmentation. */
  Failure dropped() {
    return witness.dropped();
  }
}
