package dev.mkv.plot;

import dev.mkv.lang.value.Lists;
import dev.mkv.numeric.real.CorrectDigits;
import dev.mkv.numeric.real.Real;
import dev.mkv.show.Glyphs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Draws a figure with characters, at once and with no colour. */
final class TextDrawing {
  private static final int LEAST_WIDTH = 8;
  private static final int LONGEST_BAR = 40;
  private static final String EIGHTHS = " ▏▎▍▌▋▊▉";
  private static final String SHADES = "·░▒▓█";

  private TextDrawing() {}

  static List<String> of(Figure figure, int columns) {
    if (figure instanceof Figure.Bars bars) {
      return bars(bars, columns);
    }
    if (figure instanceof Figure.Heat heat) {
      return heat(heat, columns);
    }
    if (figure instanceof Figure.Tornado tornado) {
      return TornadoDrawing.lines(tornado, columns);
    }
    if (figure instanceof Figure.Named named) {
      return named(named, columns);
    }
    return figure instanceof Figure.Graph graph
        ? graph(graph)
        : new CharacterCanvas((Figure.Curves) figure, columns).lines();
  }

  private static List<String> named(Figure.Named figure, int columns) {
    List<String> lines = new ArrayList<>(new CharacterCanvas(figure.curves(), columns).lines());
    for (int k = 0; k < figure.names().size(); k++) {
      String series = figure.curves().series().get(k).name();
      lines.addAll(
          Glyphs.wrapped(
              series + ", from the left: " + String.join(", ", figure.names().get(k)), columns));
    }
    return lines;
  }

  static int fitted(int wanted, int room) {
    return Math.max(LEAST_WIDTH, Math.min(wanted, room));
  }

  static int widest(List<String> texts) {
    return texts.stream().mapToInt(Glyphs::width).max().orElse(0);
  }

  private static List<String> bars(Figure.Bars bars, int columns) {
    double[] heights = bars.heights().stream().mapToDouble(Real::value).toArray();
    double most = Arrays.stream(heights).max().orElse(1);
    double least = Arrays.stream(heights).filter(height -> height > 0).min().orElse(1) / 10;
    int margin = widest(bars.x().names());
    List<String> numbers = Lists.mapped(bars.heights(), CorrectDigits::of);
    int longest = fitted(LONGEST_BAR, columns - margin - 4 - widest(numbers));
    List<String> lines = new ArrayList<>();
    for (int k = 0; k < heights.length; k++) {
      double share =
          bars.y().logarithmic()
              ? Math.log(heights[k] / least) / Math.log(most / least)
              : heights[k] / most;
      int eighths = (int) Math.round(8 * longest * Math.max(0, share));
      String bar = "█".repeat(eighths / 8) + EIGHTHS.charAt(eighths % 8);
      lines.add(
          Glyphs.padded(bars.x().names().get(k), margin)
              + " │"
              + Glyphs.padded(bar, longest + 2)
              + numbers.get(k));
    }
    return lines;
  }

  private static List<String> heat(Figure.Heat heat, int columns) {
    double most = heat.most();
    int margin = widest(heat.names());
    int across = margin + 3 + 2 * heat.names().size() <= columns ? 2 : 1;
    List<String> lines = new ArrayList<>();
    for (int i = 0; i < heat.names().size(); i++) {
      var line = new StringBuilder(Glyphs.padded(heat.names().get(i), margin)).append(" │");
      for (double cell : heat.cells()[i]) {
        char shade =
            cell > 0
                ? SHADES.charAt((int) Math.min(SHADES.length() - 1, SHADES.length() * cell / most))
                : ' ';
        line.append(String.valueOf(shade).repeat(across));
      }
      lines.add(line.append('│').toString());
    }
    lines.addAll(
        Glyphs.wrapped(
            "columns in the order of the rows; " + SHADES + " rises to " + Figure.brief(most),
            columns));
    return lines;
  }

  private static List<String> graph(Figure.Graph graph) {
    List<Figure.Node> nodes = graph.nodes();
    int margin = widest(Lists.mapped(nodes, Figure.Node::name));
    int labels = widest(Lists.mapped(graph.arrows(), Figure.Arrow::label));
    Map<Integer, List<String>> groups = new LinkedHashMap<>();
    for (int from = 0; from < nodes.size(); from++) {
      Figure.Node node = nodes.get(from);
      List<String> lines =
          groups.computeIfAbsent(
              node.group(),
              group ->
                  new ArrayList<>(
                      node.hasClass()
                          ? List.of(node.closed() ? "closed class" : "transient class")
                          : List.of()));
      String source = node.name();
      for (Figure.Arrow arrow : graph.arrows()) {
        if (arrow.from() == from) {
          String shaft = arrow.label() + "─".repeat(labels - Glyphs.width(arrow.label()));
          lines.add(
              "  "
                  + Glyphs.padded(source, margin)
                  + " ──"
                  + shaft
                  + "──▶ "
                  + nodes.get(arrow.to()).name());
          source = "";
        }
      }
      if (!source.isEmpty()) {
        lines.add("  " + source);
      }
    }
    return groups.values().stream().flatMap(List::stream).toList();
  }
}
