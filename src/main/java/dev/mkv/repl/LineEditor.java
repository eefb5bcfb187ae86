package dev.mkv.repl;

import dev.mkv.Assistant;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.jline.reader.Candidate;
import org.jline.reader.CompletingParsedLine;
import org.jline.reader.EOFError;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;
import org.jline.reader.impl.DefaultHighlighter;
import org.jline.terminal.Terminal;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;

/** JLine's line editor, taught mkv's colours, completions and unfinished statements. */
final class LineEditor implements Parser {
  private static final List<String> COMMANDS =
      List.of(":help", ":type", ":list", ":load", ":save", ":reset", ":quit");

  private final Supplier<Assistant> assistant;

  private LineEditor(Supplier<Assistant> assistant) {
    this.assistant = assistant;
  }

  static LineReader on(
      Terminal terminal,
      Supplier<Assistant> assistant,
      SavedHistory history,
      Path file,
      boolean colour) {
    var editor = new LineEditor(assistant);
    return LineReaderBuilder.builder()
        .terminal(terminal)
        .parser(editor)
        .completer(
            (reader, line, candidates) ->
                editor
                    .complete(line.line().substring(0, line.cursor()))
                    .words()
                    .forEach(
                        word ->
                            candidates.add(
                                new Candidate(word, word, null, null, null, null, false))))
        .highlighter(colour ? editor.new Colours() : new DefaultHighlighter())
        .variable(LineReader.SECONDARY_PROMPT_PATTERN, "...> ")
        .variable(LineReader.INDENTATION, 2)
        .history(history)
        .variable(LineReader.HISTORY_FILE, file)
        .variable(LineReader.COMPLETION_STYLE_STARTING, colour ? "fg:cyan" : "underline")
        .variable(LineReader.COMPLETION_STYLE_LIST_BACKGROUND, "bg:default")
        // Otherwise the `!` of `!=` and the backslashes of strings would be rewritten.
        .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
        .option(LineReader.Option.HISTORY_IGNORE_SPACE, false)
        .option(LineReader.Option.INSERT_TAB, true)
        .build();
  }

  static boolean isFinished(String input) {
    return input.strip().startsWith(":") || !Assistant.isUnfinished(input);
  }

  @Override
  public ParsedLine parse(String line, int cursor, ParseContext context) {
    if (context == ParseContext.ACCEPT_LINE && !isFinished(line)) {
      throw new EOFError(-1, -1, "unfinished", "", Assistant.depth(line), "}");
    }
    int start =
        context == ParseContext.COMPLETE ? complete(line.substring(0, cursor)).start() : cursor;
    return new Word(line, start, cursor);
  }

  @Override
  public boolean isEscapeChar(char character) {
    return false;
  }

  private Assistant.Completions complete(String typed) {
    int space = typed.indexOf(' ');
    if (!typed.startsWith(":")) {
      return assistant.get().complete(typed);
    }
    if (space < 0) {
      return new Assistant.Completions(0, COMMANDS);
    }
    // The argument of :load or :save is completed as if it were in quotes.
    String quote =
        (typed.startsWith(":load") || typed.startsWith(":save")) && !typed.contains("\"")
            ? "\""
            : "";
    Assistant.Completions found = assistant.get().complete(quote + typed.substring(space + 1));
    return new Assistant.Completions(found.start() - quote.length() + space + 1, found.words());
  }

  /** A line of which only the word before the cursor matters. */
  private record Word(@Override String line, int start, @Override int cursor)
      implements CompletingParsedLine {
    @Override
    public String word() {
      return line.substring(start, cursor);
    }

    @Override
    public int wordCursor() {
      return cursor - start;
    }

    @Override
    public int wordIndex() {
      return 0;
    }

    @Override
    public List<String> words() {
      return List.of(word());
    }

    @Override
    public CharSequence escape(CharSequence candidate, boolean complete) {
      return candidate;
    }

    @Override
    public int rawWordCursor() {
      return wordCursor();
    }

    @Override
    public int rawWordLength() {
      return wordCursor();
    }
  }

  private final class Colours extends DefaultHighlighter {
    @Override
    public AttributedString highlight(LineReader reader, String buffer) {
      boolean searching = reader.getSearchTerm() != null && !reader.getSearchTerm().isEmpty();
      if (searching
          || buffer.startsWith(":")
          || buffer.chars().anyMatch(c -> c != '\n' && c != '\t' && Character.isISOControl(c))) {
        return super.highlight(reader, buffer);
      }
      var coloured = new AttributedStringBuilder();
      int done = 0;
      for (Assistant.Highlight part : assistant.get().highlight(buffer)) {
        coloured
            .append(buffer.substring(done, part.start()))
            .append(buffer.substring(part.start(), part.end()), style(part.style()));
        done = part.end();
      }
      return coloured.append(buffer.substring(done)).toAttributedString();
    }

    private static AttributedStyle style(Assistant.Style style) {
      AttributedStyle plain = AttributedStyle.DEFAULT;
      return switch (style) {
        case KEYWORD -> plain.foreground(AttributedStyle.MAGENTA).bold();
        case BUILT_IN -> plain.foreground(AttributedStyle.CYAN);
        case NUMBER -> plain.foreground(AttributedStyle.YELLOW);
        case STRING -> plain.foreground(AttributedStyle.GREEN);
        case COMMENT -> plain.faint();
        case MISTAKE -> plain.foreground(AttributedStyle.RED).underline();
      };
    }
  }
}
