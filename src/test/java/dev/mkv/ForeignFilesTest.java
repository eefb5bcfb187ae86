package dev.mkv;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Matrices and lists of moves as other programs write them. */
class ForeignFilesTest extends ScriptFolder {
  /** Each file holds [[0.9, 0.1], [0.3, 0.7]]. The columns are its states, text and options. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        // NumPy, MATLAB and spreadsheets, with no labels
        "0,1|0.9,0.1~0.3,0.7|",
        "0,1|0,9;0,1~0,3;0,7|",
        "0,1|9.000000000000000222e-01 1.000000000000000056e-01~3e-01 7e-01|",
        "0,1|`   9.0000000e-01   1.0000000e-01 ~   3.0000000e-01   7.0000000e-01`|",
        "0,1|# transition matrix~# of May, by day~0.9 0.1~# wet days~0.3 0.7~# end|",
        "0,1|Weather~~90%\t10%~30%\t70%|",
        "0,1|9 1~3 7|normalize = true",
        "a,b|# a,b~0.9,0.1~0.3,0.7|",
        // pandas
        "0,1|,0,1~0,0.9,0.1~1,0.3,0.7|",
        "0,1|0,1~0.9,0.1~0.3,0.7|",
        "0,1|0,1~9,1~3,7|normalize = true",
        "0,1|0,0.9,0.1~1,0.3,0.7|",
        "a,b|a,b~0.9,0.1~0.3,0.7|",
        "a,b|a,0.9,0.1~b,0.3,0.7|",
        "a,b|,a,b~0,0.9,0.1~1,0.3,0.7|",
        "a,b|,0,1~a,0.9,0.1~b,0.3,0.7|",
        "a,b|sky,0,1~a,0.9,0.1~b,0.3,0.7|",
        "a,b|`     a    b~a  0.9  0.1~b  0.3  0.7`|",
        "a,b|row_0,a,b~a,0.9,0.1~b,0.3,0.7~All,0.6,0.4|",
        // R
        "a,b c|\"a\" \"b c\"~\"a\" 0.9 0.1~\"b c\" 0.3 0.7|",
        "a,b|\"\" \"a\" \"b\"~\"a\" 0.9 0.1~\"b\" 0.3 0.7|",
        "a,b|b\ta~a\t0.1\t0.9~b\t0.7\t0.3|",
        "a,b|\"a\",\"b\"~\"1\",0.9,0.1~\"2\",0.3,0.7|",
        "1,2|\"V1\" \"V2\"~\"1\" 0.9 0.1~\"2\" 0.3 0.7|",
        "1,2|\"1\" \"2\"~\"1\" 0.9 0.1~\"2\" 0.3 0.7|",
        "1,2|\"\",\"V1\",\"V2\"~\"1\",0.9,0.1~\"2\",0.3,0.7|",
        "a,b|\"\",\"V1\",\"V2\"~\"a\",0.9,0.1~\"b\",0.3,0.7|",
        "V1,V2|\"V1\",\"V2\"~0.9,0.1~0.3,0.7|",
        "X1,X2|X1,X2~9,1~3,7|normalize = true",
        "X1,X2|X1,X2~18,2~3,7|normalize = true",
        "a,b|from to p~1 a a .9~2 a b .1~3 b a .3~4 b b .7|",
        "a,b|from,to,Freq~a,a,9~b,a,3~Sum,a,12~a,b,1~b,b,7~Sum,b,8~a,Sum,10~b,Sum,10~Sum,Sum,20"
            + "|normalize = true",
        // Labels that say their side
        "A,B|,To_B,To_A~From_A,0.1,0.9~From_B,0.7,0.3|",
        "A,B|state,to A,to B,Total~A,0.9,0.1,1~B,0.3,0.7,1|",
        "1,2|from,to_1,to_2~1,0.9,0.1~2,0.3,0.7|",
        // Pivot tables
        "a,b|Count of x,Column Labels,,,~Row Labels,a,b,(blank),Grand Total~a,9,1,,10~b,3,7,,10~"
            + "(blank),,,,~Grand Total,12,8,,20|normalize = true",
        "a,b|Anzahl;nach;;~von;a;b;Gesamtergebnis~a;9;1;10~b;3;7;10~Gesamtergebnis;12;8;20"
            + "|normalize = true",
        "a,b|x,Ukupno,a,b~Ukupno,20,12,8~a,10,9,1~b,10,3,7|normalize = true",
        "a,b|x,a,b,out~a,9,1,10~b,3,7,10~in,12,8,|normalize = true",
        "a,b|x,a,b,Totale~a,90%,10%,100%~b,30%,70%,100%~Totale,60%,40%,100%|",
        "a,b|x,a,b,NA~a,9,1,4~b,3,7,0~NA,1,1,0|normalize = true, missing = 'NA'",
        // Lists of moves
        "0,1|from,to,n~0,0,9~0,1,1~1,0,3~1,1,7~Celkem,Celkem,20|normalize = true",
        "a,b|next_state,state,n~a,a,9~b,a,1~a,b,3~b,b,7|normalize = true",
        "a,b|current,previous,count,p~a,a,1,.9~b,a,1,.1~a,b,1,.3~b,b,1,.7|",
        "a,b|y,x,w,n~a,a,9,1~b,a,1,1~a,b,3,1~b,b,7,1"
            + "|normalize = true, from = 'x', to = 'y', weight = 'w'",
        "0,1|# A graph~# ToNodeId FromNodeId Weight~0\t0\t9~1\t0\t1~0\t1\t3~1\t1\t7|normalize ="
            + " true",
        "a,b|a a 0.9~a b 0.1~b a 0.3~b b 0.7|",
        "0,1|% asym posweighted~0 0 .9~0 1 .1~1 0 .3~1 1 .7|",
        "0,1|9,0,0~1,0,1~3,1,0~7,1,1"
            + "|normalize = true, from = 'column 2', to = 'column 3', weight = 'column 1'",
      })
  void readsOneMatrix(String states, String text, @Nullable String options) throws IOException {
    String names = "['" + states.replace(",", "', '") + "']";
    run(
        ("use " + load(text, options) + "~let s = " + names + "~")
            + "assert size == 2 and states[0] == s[0] and states[1] == s[1]~"
            + "assert abs(matrix[s[0], s[1]] - 0.1) + abs(matrix[s[1], s[0]] - 0.3) < 1e-15~1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "# Nodes: 3 Edges: 4~# FromNodeId\tToNodeId~0\t1~0\t2~1\t0~2\t0|",
        "# a star~0 1~0 2~1 0~2 0|",
        "# a star~hub x~hub y~x hub~y hub|",
        "0 1 {}~0 2 {}~1 0 {}~2 0 {}|",
        "#source,target,remark~0,1,toll~0,2,~1,0,~2,0,|",
        "id,from,to~7,0,1~8,0,2~9,1,0~10,2,0|weight = ''",
        "# Source Target~0 1~0 2|undirected = true",
      })
  void readsEdgesThatAllWeighTheSame(String text, @Nullable String options) throws IOException {
    String call = load(text, "normalize = true" + (options == null ? "" : ", " + options));
    assertEquals(0.25, run("use " + call + "~stationary[states[2]]").asDouble(), 1e-12);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '\'',
      value = {
        "id,from,to~7,a,b~8,b,a|normalize = true|`id`, weight = \"id\", weight = \"\"",
        "x,y,n~a,b,1~b,a,2|normalize = true|`x`, from = ",
        "x,y,volume~a,b,1~b,a,2|normalize = true, from = \"x\", to = \"y\"|`volume`",
        "from,to,count,weight~a,b,1,2~b,a,2,1|normalize = true|`count`, `weight`",
        "previous,current,next~a,b,a~b,a,b|normalize = true|not clear",
        "from,to~a,b~b,a|from = \"from\"|give both",
        "from,to~a,b~b,a|from = \"to\", to = \"to\"|two purposes",
        "# times~0 1 1700~1 0 1800~0 2 1900~2 0 2000|normalize = true|weight = \"column 3\"",
        "0 1~1 2~2 0|normalize = true|matrix or a list of moves, column 1",
        "0 1 5~1 2 3~2 0 1|normalize = true|matrix or a list of moves",
        "0,1,2~1,5,3~2,4,1|normalize = true|labels or weights",
        "1,1~1,2~2,1~2,2|normalize = true|no header, column 1",
        ",0,1,2~0,1,2,5~1,2,1,3~2,1,1,4~3,2,2,1|normalize = true|more rows than columns",
        "1\ta~1\tb~2\tb~2\ta|normalize = true|from = ",
        "0.5,n/a~0.2,0.8||line 1, column 2, `n/a`",
        "i,j,n~1,1,5~1,2,3~1,3,4|normalize = true|matrix or a list of moves",
        "x,a,b,Celkem~a,8,1,10~b,2,8,10~Celkem,11,9,20|normalize = true|line 2, not the sum",
        "x,a,b,Total Result~a,9,1,11~b,2,8,11|normalize = true|line 2, not the sum",
        "0.5 0.5~0.2 0.8~0.1 0.9||3 rows of 2 cells",
        "0.5 0.5 0~0.2 0.8~0 0.1 0.9||line 2, 2 cells",
        ",From_A,From_B~To_A,9,3~To_B,1,7|normalize = true|transpose",
        "next,a,b~a,9,3~b,1,7|normalize = true|transpose",
        "from,to,n~a,NA,1~a,a,2~NA,a,1|normalize = true|`NA`, missing value",
      })
  void refusesWhatCouldMeanTwoThings(String text, @Nullable String options, String words)
      throws IOException {
    assertRefused(load(text, options), words);
  }

  @Test
  void aStateThatTakesHalfOfAllMovesIsNoTotal() throws IOException {
    String[][] files = {
      {"x,a,b,c~a,.25,.25,.5~b,.1,.4,.5~c,.5,0,.5", null},
      {"x,a,b,c~a,1,1,2~b,1,4,5~c,3,0,3", "normalize = true"},
      {"x,a,b,c~a,0,1,1~b,1,0,1~c,1,0,1", "normalize = true"},
      {"x,a,b,c~a,0,1,1~b,1,0,1~c,1,1,0", "normalize = true"},
      {"x,a,b,c~a,1,1,2~b,1,4,5", "normalize = true, absorbing = 'c'"},
    };
    for (String[] file : files) {
      assertEquals(0.5, run("(matrix of " + load(file[0], file[1]) + ")['a', 'c']").asDouble());
    }
  }

  @Test
  void totalsOfRandomTablesAreLeftOutAndReported() throws IOException {
    var random = new SplittableRandom(2);
    for (int size = 2; size < 12; size++) {
      long[][] cells = new long[size + 1][size + 1];
      var text = new StringJoiner("~");
      var header = new StringBuilder("x");
      for (int row = 0; row < size; row++) {
        header.append(",s").append(row);
        for (int column = 0; column < size; column++) {
          int count = random.nextInt(1, 50);
          cells[row][column] = count;
          cells[row][size] += count;
          cells[size][column] += count;
          cells[size][size] += count;
        }
      }
      text.add(header + ",\u5408\u8a08");
      for (int row = 0; row <= size; row++) {
        var line = new StringBuilder(row < size ? "s" + row : "\u5408\u8a08");
        for (long cell : cells[row]) {
          line.append(',').append(cell);
        }
        text.add(line);
      }
      write("m.csv", text.toString());
      assertEquals((double) cells[size][size], run("(fit counts('m.csv')).n").asDouble());
      String report = compile("counts('m.csv')").run().get(0).text();
      assertTrue(report.contains("totals on line " + (size + 2)), report);
      assertTrue(report.contains("totals in column `\u5408\u8a08`"), report);
    }
  }

  private String load(String text, @Nullable String options) throws IOException {
    write("m.txt", text);
    return "load('m.txt'" + (options == null ? "" : ", " + options) + ")";
  }
}
