package dev.mkv.plot;

import dev.mkv.base.Failure;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.RecordValue;
import dev.mkv.lang.value.ReportBlock;
import dev.mkv.lang.value.Reportable;
import dev.mkv.lang.value.Value;
import dev.mkv.show.Glyphs;
import java.util.ArrayList;
import java.util.List;

/**
 * A picture as a value. Its texts have been made {@linkplain Glyphs#safe safe}.
 *
 * @param note what the picture leaves out, if anything
 * @param columns the width that its characters should keep to
 */
public record Plot(@Override String title, String note, Figure figure, int columns)
    implements Reportable {
  public Plot(String title, String note, Figure figure) {
    this(title, note, figure, Integer.MAX_VALUE);
  }

  /** The same picture, for a terminal that has only this many columns for it. */
  public Plot within(int room) {
    return new Plot(title, note, figure, room);
  }

  @Override
  public List<ReportBlock> report() {
    List<String> lines = new ArrayList<>(Glyphs.wrapped(title, columns));
    lines.addAll(TextDrawing.of(figure, columns));
    lines.addAll(Glyphs.wrapped(note, columns));
    return Lists.mapped(lines, ReportBlock.Remark::new);
  }

  @Override
  public Value data() {
    return RecordValue.of(List.of("title", "svg"), Value.of(title), Value.of(svg()));
  }

  /** The picture as one {@code svg} element. */
  public String svg() {
    try {
      if (figure instanceof Figure.Heat heat) {
        return HeatDrawing.of(heat).finish(title, note);
      }
      if (figure instanceof Figure.Tornado tornado) {
        return TornadoDrawing.svg(tornado).finish(title, note);
      }
      return figure instanceof Figure.Graph graph
          ? new GraphDrawing(graph).svg(title, note)
          : Charts.of(figure).finish(title, note);
    } catch (LinkageError missing) {
      throw new Failure(
          "drawing an SVG needs the chart libraries, and a JDK with fonts",
          "install a full JDK, not a headless one; a program that embeds mkv must also depend on"
              + " XChart and ELK");
    }
  }
}
