package dev.mkv.engine.lattice;

import dev.mkv.model.DistributionBuilder;
import dev.mkv.model.ExactRow;
import dev.mkv.model.Model;
import dev.mkv.model.VariantModel;
import dev.mkv.model.infinite.LatticeWalk;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.lattice.LatticePoint;
import dev.mkv.numeric.lattice.StepLaw;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.List;
import java.util.function.Function;

/**
 * A walk that moves only to the states that stand for the points of a projection. It answers a
 * question that reads only the projection as the walk does, and reaches far fewer states.
 */
final class ProjectedModel extends VariantModel {
  private final Projection projection;
  private final Real stay;

  ProjectedModel(Model base, LatticeWalk walk, Projection projection) {
    super(base, base.title());
    this.projection = projection;
    StepLaw law = walk.law();
    List<Real> rates = law.rates();
    Real sum = walk.stay();
    for (int k = 0; k < rates.size(); k++) {
      if (projection.point(walk.valuation(law.steps().get(k))).isZero()) {
        sum = sum.plus(rates.get(k));
      }
    }
    stay = time() == TimeKind.DISCRETE ? sum : Rational.ZERO;
  }

  @Override
  public ExactRow row(long[] valuation, Function<long[], ExactRow> rows) {
    LatticePoint here = projection.point(valuation);
    StepLaw law = projection.green().law();
    List<Real> rates = law.rates();
    var moves = new DistributionBuilder();
    for (int k = 0; k < rates.size(); k++) {
      moves.add(projection.state(here.plus(law.steps().get(k))), rates.get(k));
    }
    return new ExactRow(moves.build(), stay);
  }
}
