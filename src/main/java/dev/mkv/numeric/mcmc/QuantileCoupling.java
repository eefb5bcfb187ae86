package dev.mkv.numeric.mcmc;

import dev.mkv.numeric.chain.FiniteChain;
import dev.mkv.numeric.chain.StateSet;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.simulation.Coupling;
import dev.mkv.numeric.sparse.Moves;
import java.util.Arrays;

/**
 * Sends each state of a listed chain to a quantile of its row, in the order of the states. On a
 * line this is monotone if any coupling is. Threads may share it.
 *
 * <p>A continuous chain is uniformised at twice its fastest rate. That leaves no period, and keeps
 * two neighbours from jumping over each other.
 */
public final class QuantileCoupling implements Coupling {
  private final StateSet states;
  private final double rate;
  private final int[] first;
  private final int[] targets;
  private final double[] sums;

  public QuantileCoupling(FiniteChain chain, StateSet states) {
    this.states = states;
    Moves moves = chain.moves();
    boolean discrete = chain.time() == TimeKind.DISCRETE;
    rate = discrete || moves.count() == 0 ? 1 : 2 * moves.fastest();
    double[] stays = discrete ? chain.stays().values() : moves.leaving();
    first = new int[moves.size() + 1];
    targets = new int[moves.count() + moves.size()];
    sums = new double[targets.length];
    for (int state = 0; state < moves.size(); state++) {
      first[state + 1] = first[state];
      double stay = discrete ? stays[state] : 1 - stays[state] / rate;
      for (int move = moves.start()[state]; move < moves.start()[state + 1]; move++) {
        if (moves.target()[move] > state) {
          add(state, state, stay);
          stay = 0;
        }
        add(state, moves.target()[move], moves.weight()[move] / rate);
      }
      add(state, state, stay);
    }
  }

  private void add(int state, int target, double chance) {
    if (chance > 0) {
      int at = first[state + 1]++;
      targets[at] = target;
      sums[at] = chance + (at == first[state] ? 0 : sums[at - 1]);
    }
  }

  int next(int state, double uniform) {
    int count = first[state + 1] - first[state];
    return targets[first[state] + Coupling.quantile(sums, first[state], count, uniform)];
  }

  @Override
  public void apply(int event, double uniform, long[] valuation) {
    System.arraycopy(
        states.valuation(next(states.indexOf(valuation), uniform)),
        0,
        valuation,
        0,
        valuation.length);
  }

  @Override
  public double[] cuts(int event, long[] valuation) {
    int state = states.indexOf(valuation);
    return Arrays.copyOfRange(sums, first[state], first[state + 1]);
  }

  @Override
  public int changes(int event) {
    return states.packing().cells();
  }

  @Override
  public double rate() {
    return rate;
  }
}
