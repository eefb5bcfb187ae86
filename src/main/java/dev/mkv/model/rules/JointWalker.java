package dev.mkv.model.rules;

import dev.mkv.base.Failure;
import dev.mkv.lang.check.Command;
import dev.mkv.lang.check.JointCommand;
import dev.mkv.lang.compile.CompiledFunction;
import dev.mkv.lang.compile.CompiledRules;
import dev.mkv.lang.compile.MoveListener;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.numeric.chain.RowBuffer;
import dev.mkv.numeric.chain.StatePacking;
import dev.mkv.numeric.simulation.Walker;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.commons.rng.UniformRandomProvider;
import org.jspecify.annotations.Nullable;

/**
 * Walks a chain whose joint moves have too many outcomes to list, by drawing the move of each part
 * by itself. A step takes time in proportion to the number of parts.
 */
public final class JointWalker implements Walker, MoveListener {
  /** A joint move that may have more outcomes than this is drawn. */
  private static final int MAX_LISTED = 256;

  /** A loop is taken to have this many turns, and copies to have this many outcomes. */
  private static final int TURNS = 8;

  /** After this many drawn moves that change nothing, the whole row is read. */
  private static final int MAX_STAYS = 1000;

  private final ChainRules rules;
  private final StatePacking packing;
  private final @Nullable CompiledRules compiled;
  private final Predicate<long[]> allowed;

  /**
   * Whether the changes of copies may cancel. Then only the total rate of a drawn row is fixed, so
   * a move that stays takes its time as in uniformisation.
   */
  private final boolean mayCancel;

  private final RowBuffer row;
  private final long[] valuation;
  private final long[] code;

  /** The valuation and then the step, as compiled rules read them. */
  private final long[] point;

  private long[] targets = new long[0];
  private double[] weights = new double[0];
  private int moves;
  private double leaving;
  private double staying;

  private JointWalker(
      ChainRules rules, Optional<Supplier<CompiledRules>> code, Predicate<long[]> allowed) {
    this.rules = rules;
    this.allowed = allowed;
    packing = rules.space.packing();
    mayCancel = rules.commands.joints().stream().anyMatch(JointCommand::hasCopies);
    row = new RowBuffer(packing);
    valuation = new long[packing.cells()];
    point = new long[packing.cells() + 1];
    this.code = new long[packing.words()];
    compiled = code.map(Supplier::get).orElse(null);
  }

  /** Whether some joint move of a chain may have too many outcomes to list at each step. */
  public static boolean isNeeded(ChainRules rules) {
    return rules.commands.joints().stream().anyMatch(joint -> outcomes(joint) > MAX_LISTED);
  }

  /** Makes a walker for each thread that asks. */
  public static Supplier<Walker> of(ChainRules rules) {
    Optional<Supplier<CompiledRules>> code = new RuleCompilation(rules).forWalking();
    Optional<Supplier<CompiledFunction>> where =
        rules.hasWhere() ? rules.where.compile(RuleCompilation.ROWS_OF_WALK) : Optional.empty();
    return () -> {
      var walker =
          new JointWalker(rules, code, rules.hasWhere() ? rules.test(where) : state -> true);
      if (walker.compiled != null) {
        walker.compiled.listen(walker);
      }
      return walker;
    };
  }

  private static double outcomes(JointCommand joint) {
    double product = 1;
    for (JointCommand.Part part : joint.parts()) {
      double sum = part.step() != null && part.step().restStays() ? 1 : 0;
      for (Command command : part.commands()) {
        sum +=
            command.branches().stream()
                .mapToDouble(branch -> Math.pow(TURNS, branch.loops().size()))
                .sum();
      }
      sum += part.joints().stream().mapToDouble(JointWalker::outcomes).sum();
      product *= part.copies() != null && sum > 1 ? MAX_LISTED + 1 : Math.max(1, sum);
    }
    return product;
  }

  @Override
  public void startAt(long[] start) {
    System.arraycopy(start, 0, valuation, 0, valuation.length);
    point[valuation.length] = 0;
  }

  @Override
  public long[] valuation() {
    return valuation;
  }

  @Override
  public double step(UniformRandomProvider random) {
    rules.model.workspace.settings().monitor().progress("simulating", Double.NaN);
    packing.pack(valuation, code, 0);
    System.arraycopy(valuation, 0, point, 0, valuation.length);
    if (!rules.isDiscrete()) {
      return jump(random);
    }
    draw(random);
    if (moves == 0 && !rules.dynamics.usesStep()) {
      return Double.POSITIVE_INFINITY;
    }
    point[valuation.length]++;
    take(random.nextDouble() * (leaving + staying));
    return 1;
  }

  private double jump(UniformRandomProvider random) {
    double time = 0;
    for (int tries = 0; ; tries++) {
      if (tries < MAX_STAYS) {
        draw(random);
      } else {
        read(RowReader::labelledMoves);
      }
      double rate = mayCancel && tries < MAX_STAYS ? leaving + staying : leaving;
      if (rate == 0) {
        return Double.POSITIVE_INFINITY;
      }
      if (!Double.isFinite(rate)) {
        throw new Failure(
            "the rates of the parts multiply to more than a simulation can hold",
            "give one part the rate, and the others probabilities");
      }
      time -= Math.log1p(-random.nextDouble()) / rate;
      if (take(random.nextDouble() * rate)) {
        return time;
      }
    }
  }

  private void draw(UniformRandomProvider random) {
    clear();
    if (compiled != null) {
      compiled.drawWith(random);
      row.clear();
      if (compiled.write(point, row)) {
        return;
      }
    }
    read(reader -> reader.drawnMoves(random));
  }

  private void read(Function<RowReader, List<LabelledMove>> way) {
    clear();
    synchronized (rules.model.workspace) {
      for (LabelledMove move :
          way.apply(new RowReader(rules, valuation, point[valuation.length]))) {
        move(packing.pack(move.target()), move.weight().plain().value(), 0, 0, 0);
      }
    }
  }

  private void clear() {
    moves = 0;
    leaving = 0;
    staying = 0;
  }

  /** Makes the move that lies this far into the weights, and says whether there is one. */
  private boolean take(double distance) {
    if (distance >= leaving) {
      return false;
    }
    int move = 0;
    for (double left = distance; move + 1 < moves && left >= weights[move]; move++) {
      left -= weights[move];
    }
    packing.unpack(targets, move * code.length, valuation);
    if (!allowed.test(valuation)) {
      throw new ScriptError(
          rules.commands.span(),
          "in state "
              + rules.space.text(rules.space.state(point))
              + ", a move leads to "
              + rules.space.text(rules.space.state(valuation))
              + ", which is not a state",
          "a `where` leaves it out; guard the rules with `when`");
    }
    return true;
  }

  @Override
  public long label(Command.Event event) {
    return 0;
  }

  @Override
  public void move(long[] target, double weight, double relativeError, int choice, long label) {
    if (Arrays.equals(target, code)) {
      staying += weight;
      return;
    }
    if (moves == weights.length) {
      weights = Arrays.copyOf(weights, 2 * moves + 8);
      targets = Arrays.copyOf(targets, weights.length * code.length);
    }
    System.arraycopy(target, 0, targets, moves * code.length, code.length);
    weights[moves++] = weight;
    leaving += weight;
  }
}
