package dev.mkv.repl;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.jline.reader.LineReader;
import org.jline.reader.impl.history.DefaultHistory;
import org.jspecify.annotations.Nullable;

/** The history of inputs. If its file cannot be read or written, it goes on in memory alone. */
final class SavedHistory extends DefaultHistory {
  private @Nullable LineReader owner;
  private boolean justLost;

  @Override
  public void attach(LineReader reader) {
    owner = reader;
    super.attach(reader);
  }

  @Override
  public void load() {
    try {
      super.load();
    } catch (IOException | UncheckedIOException | IllegalArgumentException unreadable) {
      giveUpFile();
    }
  }

  @Override
  public void save() {
    try {
      super.save();
    } catch (IOException | UncheckedIOException unwritable) {
      giveUpFile();
    }
  }

  private void giveUpFile() {
    justLost = true;
    if (owner != null) {
      owner.getVariables().remove(LineReader.HISTORY_FILE);
    }
  }

  /** Whether the file has been given up since this was last asked. */
  boolean hasJustLostFile() {
    boolean lost = justLost;
    justLost = false;
    return lost;
  }
}
