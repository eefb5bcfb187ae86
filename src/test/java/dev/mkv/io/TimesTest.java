package dev.mkv.io;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mkv.data.Paths;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimesTest extends FileTestBase {
  /** In each, one step parts the first three times, and another gap comes before the fourth. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1 day      | 2024-02-28; 2024-02-29; 2024-03-01; 2024-03-03
          1 day      | Tue 28/02/2023; 01/03/2023; 02/03/2023; 04/03/2023
          1 day      | 12/31/23; 1/1/24; 1/2/24; 2/2/24
          1 day      | 01.02.2024; 02.02.2024; 03.02.2024; 03.03.2024
          1 day      | 31-Dec-23; 1 January 2024; Tue, Jan 2nd, 2024; 2024/01/05
          1 day      | 20240130; 20240131; 20240201; 20240203
          1 day      | 2024-03-30T00:00+01:00; 2024-03-31T00:00+01:00; 2024-04-01T00:00+02:00; 2024-04-03T00:00+02:00
          1 hour     | 2024-10-27T01:00+0200; 2024-10-27T02:00+0200; 2024-10-27T02:00+0100; 2024-10-27T03:00Z
          30 minutes | 1/13/2024 11:30 PM; 1/14/2024 12:00 AM; 1/14/2024 12:30 AM; 1/14/2024 1:00 PM
          0.1 seconds| 2024-01-01 10:00:00.1; 2024-01-01 10:00:00.2; 2024-01-01 10:00:00.3; 2024-01-01 10:00:01
          1 day      | 30Sep2024; 1. Oct. 2024; 2024-Oct-02; Friday, Sept 5, 2025
          1 hour     | 2024-01-01 23:00 UTC; 2024-01-01 24:00 UTC; 2024-01-02 03:00+02; 2024-01-02 03:00:00,5
          15 minutes | 9:45; 10:00; 10:15; 11:00
          7 days     | 2024-01-25; 2024-02-01; 2024-02-08; 2024-03-08
          28 days    | 2023-01-04; 2023-02-01; 2023-03-01; 2023-04-15
          1 month    | 2024-01-31; 2024-02-29; 2024-03-28; 2024-05-31
          1 month    | 2023-12; 2024-01; Feb 2024; 04/2024
          1 month    | 202311; 202312; 202401; 202403
          3 months   | 2023Q4; 2024-Q1; Q2 2024; 2024Q4
          1 year     | 2019-07-01; 2020-07-01; 2021-07-01; 2023-07-01
          0.1        | 0.1; 0.2; 0.30000000000000004; 0.41
          0.5        | 1; 1,5; 2; 3
          1          | 1700000000000000001; 1700000000000000002; 1700000000000000003; 1700000000000000005
          """)
  void takesTheCommonestGapAsAStep(String step, String times) {
    Paths paths = timed(times);
    assertEquals("a b c | d", steps(paths));
    assertSays(paths.notes(), "one step is " + step + ",", "(line 5)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2  | 2024-02-28; 2024-02-29; 2024-03-01; 2024-03-03
          2  | 2024-03-29T00:00+01:00; 2024-03-30T00:00+01:00; 2024-03-31T00:00+01:00; 2024-04-02T00:00+02:00
          14 | 2024-01-31; 2024-02-29; 2024-03-28; 2025-05-31
          0  | 2024-01-31; 2024-02-29; 2024-03-28; 2024-05-15
          8  | 2024-01-01 10:00:00.1; 2024-01-01 10:00:00.2; 2024-01-01 10:00:00.3; 2024-01-01 10:00:01.1
          997| 0.1; 0.2; 0.3; 100
          0  | 0.1; 0.2; 0.3; 0.55
          0  | 2; 4; 6; 7
          """)
  void countsTheWholeStepsInAGap(int stride, String times) {
    assertEquals(stride, timed(times).stride(0, 3));
  }

  @Test
  void refusesDatesThatCouldBeReadTwoWays() {
    assertRefused(() -> timed("01/02/2024; 02/02/2024"), "line 2", "`01/02/2024`", "month first");
    assertRefused(() -> timed("13/01/2024; 01/14/2024"), "line 3", "day first");
    assertRefused(() -> timed("24/01/30; 24/01/31"), "line 2", "year");
    assertRefused(() -> timed("12/31/68; 1/1/69"), "line 3", "year");
    assertRefused(() -> timed("2023-02-28; 2023-02-29"), "line 3", "calendar");
    assertRefused(() -> timed("9:59; 9:60"), "line 3", "`9:60`");
    assertRefused(() -> timed("1; soon"), "line 3", "column `t`", "`soon`");
  }

  @Test
  void unevenTimesAreKeptForContinuousFitsAndRefusedAsSteps() {
    Paths paths = timed("7; 0; 1; 3.5");
    assertArrayEquals(new int[] {1, 2, 3, 0}, paths.path(0));
    assertArrayEquals(new double[] {0, 1, 3.5, 7}, paths.times(0));
    assertRefused(paths::counts, "2 other gaps", "`sort`");
    assertArrayEquals(new double[] {1, 2.5}, timed("1970-01-02; 1970-01-03 12:00").times(0));
  }

  @Test
  void oneTimeHasOneState() {
    assertRefused(() -> timed("1; 2; 1"), "line 4", "line 2", "group");
    assertEquals("a b", steps(paths("t,s~1,a~2,b~1,a", "time=t")));
  }

  @Test
  void sortOrdersRowsWithoutAClock() {
    assertEquals("b a c", steps(paths("t,s~visit 9,a~visit 2,b~visit 10,c", "sort=t")));
    assertEquals("c a b", steps(paths("t,s~5,a~5,b~1,c", "sort=t")));
    assertEquals("a b | d a", steps(paths("t,s~1,a~2,b~,c~7,d~8,a", "sort=t")));
    assertRefused(() -> paths("t,s~2,a~,b~1,c", "sort=t"), "line 3", "place");
  }

  /** The states a, b, c and so on at these times. */
  private Paths timed(String times) {
    var text = new StringBuilder("t\ts");
    char state = 'a';
    for (String time : times.split("; ", -1)) {
      text.append('~').append(time).append('\t').append(state++);
    }
    return paths(text.toString(), "time=t");
  }
}
