package dev.mkv.io;

import dev.mkv.base.Monitor;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Rational;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * A chain that PRISM has exported: its {@code .tra} file, and what the files beside it say of its
 * states, labels and rewards.
 *
 * @param labels the states that have each label
 */
public record PrismExport(
    StoredMatrix moves,
    TimeKind time,
    List<ExportedVariable> variables,
    Map<String, BitSet> labels,
    List<ExportedRewards> rewards) {
  /** A variable with its value in each state. A bool is 0 or 1. */
  public record ExportedVariable(String name, boolean bool, long[] values) {}

  /**
   * A reward structure, without its zeros.
   *
   * @param name empty if it has none
   * @param ofEntries by the entries of the matrix
   */
  public record ExportedRewards(
      String name, Map<Integer, Rational> ofStates, Map<Integer, Rational> ofEntries) {}

  /**
   * Reads {@code NAME.tra}, and those of {@code NAME.sta}, {@code .lab}, {@code .srew} and {@code
   * .trew} that exist. Several reward structures are in {@code NAME1.srew}, {@code NAME2.srew} and
   * so on.
   *
   * @param files gives the file with a name, or fails if it may not be read
   */
  public static PrismExport read(String name, Function<String, Path> files, Monitor monitor) {
    return new PrismExportReader(name, files, monitor).read();
  }
}
