package dev.mkv.library.call;

import dev.mkv.base.FileGrant;
import dev.mkv.check.Term;
import dev.mkv.eval.Env;
import dev.mkv.model.Workspace;
import dev.mkv.query.Planner;
import dev.mkv.value.Value;

/** What the calls of one run share. */
public interface Host {
  Workspace workspace();

  /** What answers the questions of queries. */
  Planner planner();

  FileGrant files();

  FilesRead filesRead();

  Seeds seeds();

  TableIndexes tableIndexes();

  /**
   * Evaluates a term, and all that it names, with a host of its own.
   *
   * @param captioned whether its queries may give the statement its caption
   */
  Value anew(Term term, Env env, Variation variation, boolean captioned);
}
