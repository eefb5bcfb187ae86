package dev.mkv.fit.likelihood;

import dev.mkv.base.Monitor;
import dev.mkv.numeric.optimise.Constraints;
import dev.mkv.numeric.optimise.Objective;
import dev.mkv.numeric.optimise.Optimiser;
import org.jspecify.annotations.Nullable;

/** The log-likelihood of some data, as a function of the weights in a chain's rows. */
public interface RowLikelihood {
  /**
   * Gives the log-likelihood, and adds its derivatives by {@link FamilyRows#weights} to {@code by}.
   */
  double at(FamilyRows rows, double[] by);

  /** As {@link Objective#units}, for a family. */
  default double @Nullable [] units(RowFamily family, double[] values) {
    return null;
  }

  /** About how many nanoseconds {@link #at} takes. */
  default double cost(FamilyRows rows) {
    return 100.0 * rows.weights().length;
  }

  /** The joint log-likelihood of these data and of others that are independent of them. */
  default RowLikelihood and(RowLikelihood other) {
    RowLikelihood own = this;
    return new RowLikelihood() {
      @Override
      public double at(FamilyRows rows, double[] by) {
        return own.at(rows, by) + other.at(rows, by);
      }

      @Override
      public double cost(FamilyRows rows) {
        return own.cost(rows) + other.cost(rows);
      }
    };
  }

  /** The optimiser of the likelihood of a family's parameters. */
  default Optimiser optimiser(RowFamily family, Monitor monitor) {
    return new Optimiser(family.parameters(), about(family), monitor);
  }

  /** The likelihood of a family's parameters. */
  default Objective about(RowFamily family) {
    RowLikelihood likelihood = this;
    return new Objective() {
      @Override
      public double at(double[] values, double[] gradient) {
        FamilyRows rows = family.at(values);
        if (rows == null) {
          return Double.NaN;
        }
        double[] byWeight = new double[rows.weights().length];
        double height = likelihood.at(rows, byWeight);
        rows.pull(byWeight, gradient);
        return height;
      }

      @Override
      public double @Nullable [] units(double[] values) {
        return likelihood.units(family, values);
      }

      @Override
      public double[] characteristicValues(double[] values, int k) {
        return family.characteristicValues(values, k);
      }

      @Override
      public double cost(double[] values) {
        FamilyRows rows = family.at(values);
        return rows == null ? Double.NaN : family.cost() + likelihood.cost(rows);
      }

      @Override
      public double overhead() {
        return family.overhead();
      }

      @Override
      public Constraints constraints(double[] values) {
        FamilyRows rows = family.at(values);
        return rows == null ? Constraints.NONE : rows.constraints();
      }
    };
  }
}
