package dev.mkv.io;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import dev.mkv.base.ControlCharacters;
import dev.mkv.base.Monitor;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.CorrectDigits;
import dev.mkv.numeric.real.ExactReal;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;

/** Writes a chain, a matrix or counts, a row at a time. */
public final class GraphWriter {
  /** With more states than this, a CSV file lists the moves, and is not a square table. */
  private static final int MAX_SQUARE = 200;

  private final WeightedGraph graph;
  private final Writer out;
  private final Monitor monitor;
  private final VersionMark mark;

  public GraphWriter(WeightedGraph graph, Writer out, Monitor monitor) {
    this.graph = graph;
    this.out = out;
    this.monitor = monitor;
    mark = new VersionMark(graph.kind().time);
  }

  public void write(FileFormat format) throws IOException {
    switch (format) {
      case CSV -> csv();
      case JSON -> json();
      case DOT -> dot();
      case MTX -> matrixMarket();
      case TRA, SVG -> throw new IllegalArgumentException("no chain is written as " + format);
    }
  }

  private SortedMap<Integer, Real> row(int state) {
    monitor.progress("saving", (double) state / graph.size());
    return graph.rows().apply(state);
  }

  /** Only a chain keeps its fractions, since other tables are mostly for other programs. */
  private String numberText(Real weight) {
    if (weight.isExact()) {
      return weight.toString();
    }
    return mark.time() == null ? NumberWriter.decimal(weight) : NumberWriter.exact(weight);
  }

  private void csv() throws IOException {
    List<String> names = new ArrayList<>(graph.names());
    names.replaceAll(CellText::write);
    boolean square = names.size() <= MAX_SQUARE && !graph.hasLoopRates();
    List<String> header = new ArrayList<>();
    header.add((square ? CsvChain.CORNER : "from") + " " + mark.text());
    header.addAll(square ? names : List.of("to", graph.kind().name().toLowerCase(Locale.ROOT)));
    var table = new CsvOutput(out, header);
    for (int from = 0; from < names.size(); from++) {
      SortedMap<Integer, Real> row = row(from);
      String name = names.get(from);
      if (square) {
        List<String> cells = new ArrayList<>(Collections.nCopies(header.size(), "0"));
        cells.set(0, name);
        row.forEach((to, weight) -> cells.set(to + 1, numberText(weight)));
        table.row(cells);
      } else if (row.isEmpty()) {
        table.row(List.of(name, name, "0"));
      } else {
        row.forEach((to, weight) -> table.row(List.of(name, names.get(to), numberText(weight))));
      }
    }
    table.finish();
  }

  private void json() throws IOException {
    TimeKind time = mark.time();
    JsonFactory factory =
        JsonFactory.builder()
            .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .build();
    try (JsonGenerator json = factory.createGenerator(out)) {
      json.writeStartObject();
      json.writeNumberField("mkv", VersionMark.VERSION);
      if (time != null) {
        json.writeStringField("time", time.word());
      }
      json.writeFieldName("states");
      json.writeArray(graph.names().toArray(new String[0]), 0, graph.size());
      json.writeArrayFieldStart("moves");
      for (int from = 0; from < graph.size(); from++) {
        for (Map.Entry<Integer, Real> move : row(from).entrySet()) {
          json.writeStartArray();
          json.writeNumber(from);
          json.writeNumber(move.getKey());
          weight(move.getValue(), json);
          json.writeEndArray();
        }
      }
      json.writeEndArray();
      json.writeEndObject();
    }
    out.write('\n');
  }

  private void weight(Real weight, JsonGenerator json) throws IOException {
    String text = numberText(weight);
    if (text.contains("/") || weight.isInfinite() || ExactReal.isFormula(weight)) {
      json.writeString(text);
    } else {
      json.writeNumber(text);
    }
  }

  private void matrixMarket() throws IOException {
    long count = 0;
    for (int from = 0; from < graph.size(); from++) {
      count += matrixRow(from).size();
    }
    String field = graph.kind() == WeightedGraph.Kind.COUNT && isWhole() ? "integer" : "real";
    out.write(MatrixMarket.BANNER + " coordinate " + field + " general\n");
    head(graph.names(), mark, out);
    out.write(graph.size() + " " + graph.size() + " " + count + "\n");
    for (int from = 0; from < graph.size(); from++) {
      for (Map.Entry<Integer, Real> move : matrixRow(from).entrySet()) {
        out.write(
            (from + 1)
                + " "
                + (move.getKey() + 1)
                + " "
                + NumberWriter.decimal(move.getValue())
                + "\n");
      }
    }
  }

  /** Writes numbers as a Matrix Market column, with the names of its rows if they have any. */
  public static void column(List<String> names, List<Real> numbers, Writer out, Monitor monitor)
      throws IOException {
    out.write(MatrixMarket.BANNER + " array real general\n");
    head(names, new VersionMark(null), out);
    out.write(numbers.size() + " 1\n");
    for (int k = 0; k < numbers.size(); k++) {
      monitor.progress("saving", (double) k / numbers.size());
      out.write(NumberWriter.decimal(numbers.get(k)) + "\n");
    }
  }

  private static void head(List<String> names, VersionMark mark, Writer out) throws IOException {
    out.write("% " + mark.text() + "\n");
    for (String name : names) {
      out.write(MatrixMarket.STATE + CellText.write(name) + "\n");
    }
  }

  private boolean isWhole() {
    for (int from = 0; from < graph.size(); from++) {
      for (Real weight : row(from).values()) {
        if (!(weight instanceof Rational exact && exact.isWhole())) {
          return false;
        }
      }
    }
    return true;
  }

  /** Other programs expect rates as a generator, whose rows sum to 0. */
  private SortedMap<Integer, Real> matrixRow(int state) {
    SortedMap<Integer, Real> row = row(state);
    if (graph.kind() == WeightedGraph.Kind.RATE) {
      // A generator has no place for a rate from a state to itself.
      row.remove(state);
    }
    if (graph.kind() == WeightedGraph.Kind.RATE && !row.isEmpty()) {
      row.put(state, Reals.sum(row.values()).negate());
    }
    return row;
  }

  private void dot() throws IOException {
    out.write("// " + mark.text() + "\ndigraph {\n  rankdir = LR\n");
    for (int state = 0; state < graph.size(); state++) {
      out.write("  " + state + " [label = " + label(graph.names().get(state)) + "]\n");
    }
    for (int from = 0; from < graph.size(); from++) {
      for (Map.Entry<Integer, Real> move : row(from).entrySet()) {
        out.write(
            "  "
                + from
                + " -> "
                + move.getKey()
                + " [label = "
                + label(CorrectDigits.of(move.getValue()))
                + "]\n");
      }
    }
    out.write("}\n");
  }

  /** Graphviz reads backslashes and entities in a label, and can draw no control character. */
  private static String label(String text) {
    String shown = ControlCharacters.escaped(text);
    return '"' + shown.replace("\\", "\\\\").replace("\"", "\\\"").replace("&", "&amp;") + '"';
  }
}
