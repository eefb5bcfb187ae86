package dev.mkv.numeric.analysis;

import dev.mkv.base.ComputeSettings;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.solve.ClassStationaryLaw;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.numeric.sparse.Vector;
import dev.mkv.numeric.sparse.VectorBuilder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The long-run share of time: each closed class's own law, times the chance of ending there. */
final class LongRunLaw implements StateLaw {
  private final ChainAnalysis analysis;
  private final ClassStructure structure;
  private final ComputeSettings settings;
  private final Absorption ending;
  private @Nullable Vector probabilities;

  LongRunLaw(ChainAnalysis analysis, Absorption ending) {
    this.analysis = analysis;
    this.structure = analysis.structure();
    this.settings = analysis.settings();
    this.ending = ending;
  }

  @Override
  public Real probability(int state) {
    int classIndex = structure.classOf(state);
    Real share = ending.into(classIndex);
    if (share.isZero() || structure.size(classIndex) == 1) {
      return share;
    }
    ClassStationaryLaw classLaw = analysis.classLaw(classIndex);
    int place = Arrays.binarySearch(classLaw.states(), state);
    Real probability = share.times(classLaw.law().finite(place));
    if (Tolerance.nearlySure(probability)) {

      probability = Tolerance.sharper(probability, mass(complement(BitSets.of(state))));
    }
    return Tolerance.keep(settings, probability);
  }

  @Override
  public Real probability(BitSet states) {
    BitSet others = complement(states);
    if (!canBeIn(others)) {
      return Rational.ONE;
    }
    Real direct = mass(states);
    return Tolerance.keep(
        settings, Tolerance.nearlySure(direct) ? Tolerance.sharper(direct, mass(others)) : direct);
  }

  @Override
  public Real expect(Vector function) {
    Real mean = mean(function);
    return settings.accepts(mean.plain().bound(), mean.plain().value())
        ? mean
        : Tolerance.keep(settings, mean, Math.max(0, mean(function.plain().abs()).plain().lower()));
  }

  @Override
  public Vector probabilities() {
    return Tolerance.keep(settings, shares());
  }

  /** Every state's probability, with a bound that is not held to the tolerance. */
  Vector shares() {
    if (probabilities == null) {
      int[] classes = ending.reachedClasses();
      probabilities =
          (structure.classCount() == 1 ? lawOf(0) : mixture(classes, ending.shares())).atMostOne();
    }
    return probabilities;
  }

  private Vector mixture(int[] classes, Vector shares) {
    var law = new VectorBuilder(analysis.chain().size());
    for (int place = 0; place < classes.length; place++) {
      law.setScaled(structure.states(classes[place]), lawOf(classes[place]), shares, place);
    }
    return law.vector();
  }

  private Vector lawOf(int classIndex) {
    return structure.size(classIndex) == 1
        ? Vector.of(List.of(Rational.ONE))
        : analysis.classLaw(classIndex).law();
  }

  private Real mass(BitSet states) {
    return mean(Vector.indicator(states, analysis.chain().size()));
  }

  private Real mean(Vector function) {
    int[] classes = ending.reachedClasses();
    if (classes.length == 1) {
      return meanIn(classes[0], function);
    }
    var means = new VectorBuilder(classes.length);
    for (int place = 0; place < classes.length; place++) {
      means.set(place, meanIn(classes[place], function));
    }
    return ending.shares().dot(means.vector());
  }

  private Real meanIn(int classIndex, Vector function) {
    if (structure.size(classIndex) == 1) {
      return function.get(structure.firstState(classIndex));
    }
    ClassStationaryLaw classLaw = analysis.classLaw(classIndex);
    return classLaw.mean(function.select(classLaw.states()));
  }

  private boolean canBeIn(BitSet states) {
    int[] classes = ending.reachedClasses();
    for (int state = states.nextSetBit(0); state >= 0; state = states.nextSetBit(state + 1)) {
      if (Arrays.binarySearch(classes, structure.classOf(state)) >= 0) {
        return true;
      }
    }
    return false;
  }

  private BitSet complement(BitSet states) {
    return BitSets.complement(states, analysis.chain().size());
  }
}
