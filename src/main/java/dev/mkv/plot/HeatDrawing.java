package dev.mkv.plot;

import java.util.List;
import java.util.Locale;

/** A square table as SVG, in one hue from white to dark, so that it reads in grey too. */
final class HeatDrawing {
  private static final int MAX_WITH_NUMBERS = 12;
  private static final int KEY_STEPS = 20;
  private static final double KEY_HEIGHT = 140;

  private HeatDrawing() {}

  static Svg of(Figure.Heat heat) {
    List<String> names = heat.names();
    int size = names.size();
    double cell = size <= MAX_WITH_NUMBERS ? 56 : Math.max(16, 520.0 / size);
    double longest = names.stream().mapToDouble(Svg::width).max().orElse(0);
    boolean upright = longest <= cell;
    double left = longest + 44;
    double top = 32 + (upright ? 16 : longest);
    double most = heat.most();
    var svg = new Svg(left + size * cell + 110, top + Math.max(size * cell, KEY_HEIGHT) + 12);
    svg.text(left + size * cell / 2, 12, "to", "");
    svg.text(-(top + size * cell / 2), 16, "from", "transform='rotate(-90)'");
    for (int i = 0; i < size; i++) {
      double middle = (i + 0.5) * cell;
      svg.text(left - 8, top + middle, names.get(i), "text-anchor='end'");
      if (upright) {
        svg.text(left + middle, top - 12, names.get(i), "");
      } else {
        svg.text(
            8 - top, left + middle, names.get(i), "text-anchor='start' transform='rotate(-90)'");
      }
      for (int j = 0; j < size; j++) {
        double entry = heat.cells()[i][j];
        svg.add(
            "<rect x='%.1f' y='%.1f' width='%.1f' height='%3$.1f' fill='%s' stroke='#ddd'/>",
            left + j * cell, top + i * cell, cell, shade(entry > 0 ? entry / most : 0));
        if (size <= MAX_WITH_NUMBERS && entry > 0) {
          svg.text(
              left + (j + 0.5) * cell,
              top + middle,
              Figure.brief(entry),
              "font-size='11' fill='" + (entry > 0.55 * most ? "white" : "black") + "'");
        }
      }
    }
    key(svg, left + size * cell + 24, top, most);
    return svg;
  }

  private static void key(Svg svg, double x, double top, double most) {
    double step = KEY_HEIGHT / KEY_STEPS;
    for (int k = 0; k < KEY_STEPS; k++) {
      svg.add(
          "<rect x='%.1f' y='%.1f' width='14' height='%.1f' fill='%s'/>",
          x, top + k * step, step, shade(1 - (k + 0.5) / KEY_STEPS));
    }
    svg.text(x + 20, top + 4, Figure.brief(most), "text-anchor='start'");
    svg.text(x + 20, top + KEY_HEIGHT - 4, "0", "text-anchor='start'");
  }

  private static String shade(double share) {
    return String.format(
        Locale.ROOT,
        "rgb(%.0f,%.0f,%.0f)",
        255 * (1 - share),
        255 - 175 * share,
        255 - 115 * share);
  }
}
