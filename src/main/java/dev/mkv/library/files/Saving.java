package dev.mkv.library.files;

import static dev.mkv.library.call.Builtin.function;

import dev.mkv.base.Effort;
import dev.mkv.base.Failure;
import dev.mkv.base.Monitor;
import dev.mkv.base.Words;
import dev.mkv.check.Signature;
import dev.mkv.check.Site;
import dev.mkv.check.Trait;
import dev.mkv.check.Type;
import dev.mkv.check.Types;
import dev.mkv.files.CellText;
import dev.mkv.files.CsvOutput;
import dev.mkv.files.Figures;
import dev.mkv.files.Format;
import dev.mkv.files.Mark;
import dev.mkv.files.Network;
import dev.mkv.files.NetworkWriter;
import dev.mkv.files.Replacement;
import dev.mkv.library.call.Builtin;
import dev.mkv.library.call.Invocation;
import dev.mkv.library.pictures.Plots;
import dev.mkv.model.Model;
import dev.mkv.number.Rational;
import dev.mkv.number.Real;
import dev.mkv.plot.Plot;
import dev.mkv.show.JsonReport;
import dev.mkv.value.Answerable;
import dev.mkv.value.Block;
import dev.mkv.value.Data;
import dev.mkv.value.Distribution;
import dev.mkv.value.Fields;
import dev.mkv.value.Int;
import dev.mkv.value.Lists;
import dev.mkv.value.Matrix;
import dev.mkv.value.Notation;
import dev.mkv.value.Num;
import dev.mkv.value.Value;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writing a value to a file. */
public final class Saving {
  private static final List<Format> ALL = List.of(Format.CSV, Format.JSON, Format.DOT, Format.MTX);

  private final Value value;
  private final Type type;
  private final Monitor monitor;

  private Saving(Value value, Type type, Monitor monitor) {
    this.value = value;
    this.type = type;
    this.monitor = monitor;
  }

  public static Builtin save() {
    return function(
            "save", Signature.Parameter.any("value"), Signature.Parameter.of("file", Type.STRING))
        .with(Trait.WRITES_FILE)
        .help(
            "Writes a plot to an `.svg` file, or another value to a `.csv`, `.json`, `.dot` or"
                + " `.mtx` file, which it replaces unless this run has read it: see [data"
                + " files](data-files.md#saving). It must be a statement by itself.")
        .example("save([{n = n, square = n^2} for n in 1..3], \"squares.csv\")")
        .typed(Saving::type, Saving::run);
  }

  private static Type type(Site site) {
    Failure unfit =
        site.isWritten("file") ? unfit(site.type("value"), site.written("file").asText()) : null;
    if (unfit != null) {
      throw site.error("file", unfit.reason(), unfit.remedy());
    }
    return Type.STRING;
  }

  /** Why a file of this name cannot hold a value of this type, or null. */
  private static @Nullable Failure unfit(Type type, String name) {
    Format format = Format.of(name);
    List<Format> fitting = formats(type);
    if (format != null && fitting.contains(format)) {
      return null;
    }
    return new Failure(
        format != null && format != Format.TRA
            ? "a " + format.extension() + " file cannot hold " + Types.describe(type)
            : "\"" + name + "\" does not end in a format that `save` writes",
        "end the name in " + Words.list(Lists.mapped(fitting, Format::extension), "or"));
  }

  private static List<Format> formats(Type type) {
    if (Plots.isPlot(type)) {
      return List.of(Format.SVG);
    }
    if (type instanceof Type.Chain || type instanceof Type.Data || isMatrix(type)) {
      return ALL;
    }
    Type element = Types.element(type);
    if (type instanceof Type.Law
        || (element != null && (element == Type.INT || Types.isReal(element)))) {
      return List.of(Format.CSV, Format.JSON, Format.MTX);
    }
    return Tables.holds(type) ? List.of(Format.CSV, Format.JSON) : List.of(Format.JSON);
  }

  private static boolean isMatrix(Type type) {
    return type instanceof Type.Keyed keyed
        && keyed.keys().size() == 2
        && Types.isNumber(keyed.entry());
  }

  private static Value run(Invocation call) {
    String name = call.value("file").asText();
    Failure unfit = unfit(call.type("value"), name);
    if (unfit != null) {
      throw call.error("file", unfit.reason(), unfit.remedy());
    }
    Format format = Objects.requireNonNull(Format.of(name));
    var saving = new Saving(call.value("value"), call.type("value"), call.monitor());
    Path file = call.fileToReplace("file");
    Replacement.write(
        file,
        name,
        out -> {
          saving.write(format, out);
          // A chain works its rules out as it is written, and they too may read a file.
          call.fileToReplace("file");
        });
    return Value.of("saved " + name);
  }

  private void write(Format format, Writer out) throws IOException {
    if (value instanceof Plot plot) {
      out.write(plot.svg());
    } else if (value instanceof Data data && data.paths() != null) {
      paths(new PathTable(data.paths(), Networks.names(data.states())), format, out);
    } else if (value instanceof Model chain) {
      new NetworkWriter(Networks.of(chain), out, monitor).write(format);
    } else if (value instanceof Data counts) {
      new NetworkWriter(Networks.of(counts), out, monitor).write(format);
    } else if (value instanceof Matrix matrix && isMatrix(type)) {
      matrix(matrix, format, out);
    } else if (format == Format.JSON) {
      json(value instanceof Answerable answer ? marked(answer.data()) : value, out);
    } else if (format == Format.CSV) {
      csv(Tables.of(value, type), out);
    } else if (value instanceof Distribution law) {
      Distribution.Support support = law.support();
      NetworkWriter.column(Networks.names(support.outcomes()), support.masses(), out, monitor);
    } else if (value instanceof Answerable answer) {
      throw new Failure(answer.title() + " is not a square matrix", "save it as .csv or .json");
    } else {
      List<Value> items = value.items();
      NetworkWriter.column(
          List.of(), Lists.lazy(items.size(), k -> items.get(k).asReal()), out, monitor);
    }
  }

  private void matrix(Matrix matrix, Format format, Writer out) throws IOException {
    Network network = Networks.of(matrix);
    if (format == Format.JSON) {
      Value names = Value.of(Lists.<String, Value>mapped(network.names(), Value::of));
      json(marked(Fields.of(List.of("states", "rows"), names, matrix.data().field("rows"))), out);
    } else {
      new NetworkWriter(network, out, monitor).write(format);
    }
  }

  private void paths(PathTable table, Format format, Writer out) throws IOException {
    if (format == Format.CSV) {
      List<String> header = table.header();
      var csv = new CsvOutput(out, header);
      for (Fields row : table.rows()) {
        monitor.progress("saving", Double.NaN);
        csv.row(
            Lists.mapped(header, name -> row.names().contains(name) ? cell(row.field(name)) : ""));
      }
      csv.finish();
    } else if (format == Format.JSON) {
      if (!table.rows().get(0).names().equals(table.header())) {
        throw new Failure(
            "the first record of a .json file names its columns, and here its state is missing",
            "end the name in .csv");
      }
      json(Value.of(Collections.<Value>unmodifiableList(table.rows())), out);
    } else {
      throw new Failure(
          "a " + format.extension() + " file cannot hold paths",
          "save their `counts(...)`, or end the name in .csv or .json");
    }
  }

  /** An object of mkv's own layout starts with the version of that layout. */
  private static Value marked(Value data) {
    return data instanceof Fields fields
        ? Fields.of(List.of("mkv"), Value.of(Mark.VERSION)).with(fields)
        : data;
  }

  private void json(Value data, Writer out) throws IOException {
    JsonReport.write(data, out, monitor);
    out.write('\n');
  }

  private void csv(Block.Table table, Writer out) throws IOException {
    var csv = new CsvOutput(out, Lists.mapped(table.header(), CellText::write));
    List<List<Value>> rows = table.rows();
    for (int k = 0; k < rows.size(); k++) {
      monitor.progress("saving", (double) k / rows.size());
      csv.row(Lists.mapped(rows.get(k), Saving::cell));
    }
    csv.finish();
  }

  private static String cell(Value value) {
    String text = Notation.unabridged(value, Saving::figure);
    return value instanceof Int || value instanceof Num ? text : CellText.write(text);
  }

  private static String figure(Real number) {
    if (!(number instanceof Rational) && Math.abs(number.value()) < Effort.SMALLEST) {
      return "0"; // it has no digit that is sure
    }
    return number.isExact() ? number.toString() : Figures.decimal(number);
  }
}
