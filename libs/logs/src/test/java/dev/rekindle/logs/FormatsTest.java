package dev.rekindle.logs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.base.Strings;
import dev.rekindle.logs.read.LogReader;
import dev.rekindle.logs.read.Skip;
import dev.rekindle.logs.workload.LoggedQuery;
import dev.rekindle.logs.workload.Workload;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FormatsTest {
    private static final Instant NINE = Instant.parse("2030-01-07T09:00:00Z");

    @ParameterizedTest
    @CsvSource(delimiter = '|', ignoreLeadingAndTrailingWhitespace = false, textBlock = """
            2030-01-07 09:01:02.123 UTC [7] ana@shop ||ana
            2030-01-07 10:01:02 CET [7]: [3-1] user=ana,db=shop,app=a@b,client=::1 ||ana
            [7] 2030-01-07 14:31:02 +0530 db=shop, usr=ana ||ana
            2030-01-07 06:01:02 -03:10.0.0.1(5):ana@shop:[7]:||ana
            1894006862.123 7 ||
            2030-01-07 09:01:02 UTC 7 shop   ana |%t %p %q%-6d %u |ana
            <ana/shop 2030-01-07 09:01:02.123 UTC>|<%u/%d %m>|ana
            """)
    void anyPrefixGivesItsTimeAndUser(String prefix, @Nullable String setting, @Nullable String user)
            throws IOException {
        byte[] log = (prefix + "LOG:  00000: statement: select 1\r\n\t  from t\r\n").getBytes(UTF_8);
        Workload.Selection selection =
                Logs.read(log, new LogReader(UTF_8, null, setting), 9).select(null);

        assertThat(Logs.lines(selection))
                .containsExactly("1 %s: select 1\n  from t [] {}".formatted(Strings.nullToEmpty(user)));
        assertThat(Logs.slotOf(selection.queries().get(0))).isEqualTo(NINE);
        assertThat(selection.databases()).isEqualTo(user == null ? Set.of() : Set.of("shop"));
    }

    @Test
    void valuesAndDurationsGoToTheirOwnSession() throws IOException {
        Workload.Selection selection = Logs.select("""
                \tthe rest of an earlier statement
                [1] LOG:  connection authorized: user=ana database=shop
                [1] LOG:  bind s: select $1
                [2] LOG:  execute s: select $1
                [1] DETAIL:  Parameters: $1 = 'one'
                [2] DETAIL:  parameters: $1 = 'two'
                [1] LOG:  execute s: select $1
                [2] LOG:  duration: 2.000 ms
                [1] LOG:  duration: 1.000 ms
                [1] LOG:  execute s: select $1
                [3] LOG:  statement: begin; declare "c" cursor with hold for select ';'; do $$ select 1; $$; commit
                [3] LOG:  statement: select 3
                \t/*rekindle_user='ana'*/
                [3] ERROR:  no
                [3] STATEMENT:  select 4
                """);

        assertThat(Logs.lines(selection))
                .containsExactlyInAnyOrder(
                        "1 : select ';' [] {}", "1 : select $1 [two] {}", "1 ana: select $1 [one] {}");
        assertThat(selection.queries())
                .extracting(LoggedQuery::user, LoggedQuery::meanMicros)
                .contains(tuple("ana", 1_000L), tuple("", 2_000L));
        assertThat(selection.skipped())
                .isEqualTo(Map.of(Skip.WRITE, 1L, Skip.OTHER, 2L, Skip.MISSING_PARAMETERS, 1L, Skip.FROM_REKINDLE, 1L));
    }

    @Test
    void aZoneThatCouldBeSeveralMustBeNamed() throws IOException {
        String log = "2030-01-07 14:31:02 IST [7] LOG:  statement: select 1\n";
        assertThatThrownBy(() -> Logs.select(log)).hasMessageContainingAll("IST", "--zone");

        Workload named = Logs.read(log.getBytes(UTF_8), new LogReader(UTF_8, ZoneId.of("Asia/Kolkata"), null), 9);
        assertThat(Logs.slotOf(named.select(null).queries().get(0))).isEqualTo(NINE);
    }

    @Test
    void aSlowLogIsQuotedAsMysqlQuotes() throws IOException {
        Workload.Selection selection = Logs.select("""
                mariadbd, Version: 11.4.2-MariaDB-log (Debian). started with:
                Tcp port: 3306  Unix socket: /run/mysqld/mysqld.sock
                Time\t\t    Id Command\tArgument
                # Time: 2030-01-07T09:01:02.000001Z
                # User@Host: ana[ana] @ localhost []  Id:     8
                # Query_time: 1.500000  Lock_time: 0.000000 Rows_sent: 1  Rows_examined: 0
                use `shop`;
                SELECT `into`, 'it\\'s; $1'
                # don't
                FROM t;
                # User@Host: ana[ana] @ localhost []  Id:     8
                # Query_time: 0.1  Lock_time: 0
                SET last_insert_id=3,timestamp=1894006862;
                select * from t into outfile '/tmp/t';
                # User@Host: ana[ana] @ localhost []  Id:     8
                # Query_time: 0.1  Lock_time: 0
                SET timestamp=1894006862;
                # administrator command: Quit;
                """);

        assertThat(Logs.lines(selection)).containsExactly("1 ana: SELECT `into`, 'it\\'s; $1'\n# don't\nFROM t [] {}");
        assertThat(selection.queries().get(0).meanMicros()).isEqualTo(1_500_000);
        assertThat(Logs.slotOf(selection.queries().get(0))).isEqualTo(NINE);
        assertThat(selection.skipped()).isEqualTo(Map.of(Skip.WRITE, 1L, Skip.OTHER, 1L));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sql,params,count,ms,time\n\"select \"\"é\"\", $1\",[1.50],1200,2.5,2030-01-07T09:01:00Z",
                "Slow queries\r\n;;;;\r\n Query ;Params;Calls;Duration (ms);Time\r\n\r\n"
                        + "\"select \"\"é\"\", $1;\";[1.50];1.200;2,5;7.1.2030 09:01 UTC\r\n;;;;\r\n",
                "\tSQL text\tparams\treads\tms\tat\r1\tselect \"é\", $1\t[\"1.50\"]\t1,200\t2.5\t1894006862\r",
                "{\"sql\": \"select \\\"é\\\", $1\", \"params\": [1.50], \"count\": 1200, \"ms\": 2.5, \"time\": 1894006862000}\n\n{\"sq"
            })
    void aPlainFileMayBeSavedInManyWays(String text) throws IOException {
        for (byte[] file : List.of(
                text.getBytes(UTF_8), ("\uFEFF" + text).getBytes(UTF_8), text.getBytes(StandardCharsets.UTF_16))) {
            Workload.Selection selection = Logs.read(file, LogReader.USUAL, 9).select(null);

            assertThat(Logs.lines(selection)).containsExactly("1200 : select \"é\", $1 [1.50] {}");
            assertThat(selection.queries().get(0).meanMicros()).isEqualTo(2_500);
            assertThat(Logs.slotOf(selection.queries().get(0))).isEqualTo(NINE);
        }
    }

    @Test
    void textInAnotherEncodingIsTakenOnlyIfThatIsNamed() throws IOException {
        byte[] file = "sql\nselect 'é'".getBytes(ISO_8859_1);

        assertThat(Logs.read(file, LogReader.USUAL, 9).select(null).skipped()).containsOnlyKeys(Skip.NOT_TEXT);
        assertThat(Logs.lines(Logs.read(file, new LogReader(ISO_8859_1, null, null), 9)
                        .select(null)))
                .containsExactly("1 : select 'é' [] {}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            name,age~ana,3                  | no column headed "sql"
            sql,time~select 1,01/02/2030    | Line 2 has "01/02/2030"
            sql;ms~select 1;1,234           | Line 2 has "1,234"
            sql,params~select $1,5          | a JSON array
            sql~select 1~"select 2~select 3 | line 3 are never closed
            [{"sql": "select 1"}]           | one whole object on each line
            """)
    void whatCannotBeUnderstoodIsRefusedWithItsCause(String text, String cause) {
        assertThatThrownBy(() -> Logs.select(text.replace('~', '\n')))
                .isInstanceOf(IOException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void aHugeStatementSpoilsNoOther() throws IOException {
        String huge = "select '" + "x".repeat(5 << 20) + "'";
        for (String form :
                List.of("sql\n\"%s\"\nselect 1, 2", "[1] LOG:  statement: %s\n[1] LOG:  statement: select 1, 2\n")) {
            Workload.Selection selection = Logs.select(form.formatted(huge));

            assertThat(Logs.lines(selection)).containsExactly("1 : select 1, 2 [] {}");
            assertThat(selection.skipped()).isEqualTo(Map.of(Skip.TOO_LONG, 1L));
        }
    }
}
