package dev.mkv.runtime;

import dev.mkv.lang.syntax.Lexeme;
import dev.mkv.lang.syntax.Parser;
import dev.mkv.lang.syntax.Source;
import dev.mkv.lang.syntax.Statement;
import dev.mkv.show.Markup;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** A script as one self-contained web page: its comments as prose, its code, and its answers. */
public final class ReportPage {
  private static final String STYLE =
      """
      body { font: 16px/1.55 system-ui, sans-serif; color: #1c1c1c; max-width: 52rem; margin: 2rem auto; padding: 0 1rem }
      pre, code, figcaption, table { font: 14px/1.45 ui-monospace, monospace }
      pre { background: #f5f6f8; padding: .7rem .9rem; border-radius: 6px; overflow-x: auto }
      figure { margin: .8rem 0 1.2rem; padding-left: .9rem; border-left: 3px solid #0072b2; overflow-x: auto }
      figure p { margin: .2rem 0 } figcaption, .comment { color: #5c5c5c } img { max-width: 100% }
      table { border-collapse: collapse; margin: .3rem 0 } th { border-bottom: 1px solid #888 }
      th, td { text-align: left; padding: .1rem 1.4rem .1rem 0; white-space: pre }
      .keyword { color: #8a3b78; font-weight: bold } .number { color: #0060a0 } .string { color: #00704f }
      """;

  private final Source source;
  private final List<String> lines;
  private final Deque<Printout> answers;
  private final StringBuilder page = new StringBuilder();

  public ReportPage(Source source, List<Printout> answers) {
    this.source = source;
    this.lines = source.text().lines().toList();
    this.answers = new ArrayDeque<>(answers);
  }

  public String html() {
    page.append(
        "<!doctype html>\n"
            + "<html lang=\"en\"><meta charset=\"utf-8\"><meta name=\"viewport\""
            + " content=\"width=device-width\">\n");
    String title = Markup.escaped(source.name().replaceAll(".*[/\\\\]|\\.mkv$", ""));
    page.append("<title>")
        .append(title)
        .append("</title>\n<style>\n")
        .append(STYLE)
        .append("</style>\n<h1>")
        .append(title)
        .append("</h1>\n");
    int done = 0;
    int codeStart = 0;
    for (Statement statement : Parser.parse(source, new ArrayList<>())) {
      int first = statement.span().line() - 1;
      if (first >= done && lines.subList(done, first).stream().anyMatch(line -> !line.isBlank())) {
        code(codeStart, done);
        prose(done, first);
        codeStart = first;
      }
      done = Math.max(done, first + (int) statement.span().text().lines().count());
      if (!answers.isEmpty() && answers.getFirst().line() <= done) {
        code(codeStart, done);
        codeStart = done;
        while (!answers.isEmpty() && answers.getFirst().line() <= done) {
          page.append(answers.removeFirst().html());
        }
      }
    }
    code(codeStart, done);
    prose(done, lines.size());
    return page.append("</html>\n").toString();
  }

  /** Comment lines. An empty one ends a paragraph, `- ` starts an item, and backticks mark code. */
  private void prose(int from, int to) {
    boolean shebang = from == 0 && to > 0 && lines.get(0).startsWith("#!");
    String text =
        lines.subList(shebang ? 1 : from, to).stream()
            .map(line -> line.strip().replaceFirst("^#+", "").strip())
            .collect(Collectors.joining("\n"));
    for (String paragraph : text.split("\n\n+", -1)) {
      String[] parts = paragraph.split("(?m)^- ", -1);
      if (!parts[0].isBlank()) {
        element("p", parts[0]);
      }
      if (parts.length > 1) {
        page.append("<ul>\n");
        List.of(parts).subList(1, parts.length).forEach(item -> element("li", item));
        page.append("</ul>\n");
      }
    }
  }

  private void element(String tag, String words) {
    String marked = Markup.escaped(words.strip()).replaceAll("`([^`]+)`", "<code>$1</code>");
    page.append("<" + tag + ">" + marked + "</" + tag + ">\n");
  }

  private void code(int from, int to) {
    String text = String.join("\n", lines.subList(from, to)).replace("\t", "  ").strip();
    if (text.isEmpty()) {
      return;
    }
    page.append("<pre>");
    int done = 0;
    for (Lexeme lexeme : Lexeme.all(text)) {
      if (List.of(Lexeme.Kind.KEYWORD, Lexeme.Kind.NUMBER, Lexeme.Kind.STRING, Lexeme.Kind.COMMENT)
          .contains(lexeme.kind())) {
        page.append(Markup.escaped(text.substring(done, lexeme.start())))
            .append("<span class=\"")
            .append(lexeme.kind().name().toLowerCase(Locale.ROOT));
        page.append("\">").append(Markup.escaped(lexeme.text())).append("</span>");
        done = lexeme.end();
      }
    }
    page.append(Markup.escaped(text.substring(done))).append("</pre>\n");
  }
}
