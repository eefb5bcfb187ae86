package dev.mkv.library.queries;

import dev.mkv.lang.check.Type;
import dev.mkv.lang.value.AbridgedTable;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Notation;
import dev.mkv.lang.value.RecordValue;
import dev.mkv.lang.value.ReportBlock;
import dev.mkv.lang.value.Reportable;
import dev.mkv.lang.value.Value;
import dev.mkv.model.Model;
import dev.mkv.numeric.analysis.Spectrum;
import dev.mkv.numeric.solve.spectral.Eigenvalue;
import dev.mkv.numeric.solve.spectral.Eigenvector;
import java.util.AbstractList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The table of eigenvalues. Its eigenvectors are worked out only when they are read. */
public final class SpectrumTable extends AbstractList<Value> implements AbridgedTable {
  private static final List<String> COLUMNS =
      List.of("re", "im", "modulus", "left", "right", "left_im", "right_im");

  private static final String VECTOR = "vector by state";

  /** The columns that are shown of the whole table. */
  private static final int SHOWN = 3;

  private final Model model;
  private final Spectrum spectrum;
  private final List<Eigenvalue> eigenvalues;

  SpectrumTable(Model model, Spectrum spectrum) {
    this.model = model;
    this.spectrum = spectrum;
    eigenvalues = spectrum.eigenvalues();
  }

  static Type type(Type.Chain chain) {
    Type vector = new Type.Keyed(VECTOR, List.of(chain.state()), Type.REAL);
    return new Type.ListOf(
        Type.Fields.of(COLUMNS, Type.REAL, Type.REAL, Type.REAL, vector, vector, vector, vector));
  }

  /** Whether this is the type of an eigenvector. */
  public static boolean isVector(@Nullable Type type) {
    return type instanceof Type.Keyed keyed && keyed.noun().equals(VECTOR);
  }

  @Override
  public Value get(int index) {
    return new RecordValue(COLUMNS, row(index));
  }

  @Override
  public int size() {
    return eigenvalues.size();
  }

  private List<Value> row(int index) {
    Eigenvalue value = eigenvalues.get(index);
    return List.of(
        Value.of(value.realPart()),
        Value.of(value.imaginaryPart()),
        Value.of(value.modulus()),
        new Part(index, true, false),
        new Part(index, false, false),
        new Part(index, true, true),
        new Part(index, false, true));
  }

  @Override
  public Value shown() {
    return Value.of(
        Lists.lazy(
            eigenvalues.size(),
            index -> new RecordValue(COLUMNS.subList(0, SHOWN), row(index).subList(0, SHOWN))));
  }

  /** The real or the imaginary part of an eigenvector. */
  private final class Part implements Reportable {
    private static final int MAX_IN_TITLE = 8;

    private final int index;
    private final boolean left;
    private final boolean imaginary;

    Part(int index, boolean left, boolean imaginary) {
      this.index = index;
      this.left = left;
      this.imaginary = imaginary;
    }

    private List<Value> entries(boolean ofImaginary) {
      Eigenvector vector = spectrum.vector(index, left);
      return Lists.lazy(
          eigenvalues.size(),
          state -> Value.of((ofImaginary ? vector.im() : vector.re()).get(state)));
    }

    @Override
    public Value at(List<Value> keys) {
      return entries(imaginary).get(model.indexOf(keys.get(0)));
    }

    @Override
    public String title() {
      if (!spectrum.hasVectors(index)) {
        return "not unique";
      }
      return eigenvalues.size() > MAX_IN_TITLE
          ? "a vector by state"
          : Notation.of(Value.of(entries(imaginary)));
    }

    /** A complex vector shows both its parts. */
    @Override
    public List<ReportBlock> report() {
      List<Value> states = model.stateValues();
      boolean real = eigenvalues.get(index).isReal();
      List<Value> first = entries(real && imaginary);
      List<Value> second = entries(true);
      String heading = model.space().heading();
      List<String> header = real ? List.of(heading, "entry") : List.of(heading, "re", "im");
      List<List<Value>> rows =
          Lists.lazy(
              states.size(),
              k -> List.of(states.get(k), first.get(k), second.get(k)).subList(0, header.size()));
      return List.of(new ReportBlock.Table(header, rows, "state"));
    }

    @Override
    public Value data() {
      return spectrum.hasVectors(index)
          ? RecordValue.of(
              List.of("states", "values"),
              Value.of(model.stateValues()),
              Value.of(entries(imaginary)))
          : Value.of(title());
    }
  }
}
