package dev.rekindle.sources.jdbc;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.regex.Pattern;

/** Turns a driver's failure into one that keeps its SQLSTATE and says who is at fault. */
public final class JdbcErrors {
    private static final Pattern CONNECTION_NUMBER = Pattern.compile("^\\(conn=\\d+\\) ");

    private JdbcErrors() {}

    static RekindleException of(SQLException cause) {
        String state = Strings.nullToEmpty(cause.getSQLState());
        ErrorCode code =
                switch (Ascii.truncate(state, 2, "")) {
                    case "08", "28" -> ErrorCode.SOURCE_UNAVAILABLE;
                    case "25" -> ErrorCode.WRITE_REFUSED;
                    case "40" -> ErrorCode.SOURCE_BUSY;
                    default ->
                        cause instanceof SQLTimeoutException ? ErrorCode.QUERY_TIMEOUT : ErrorCode.QUERY_REJECTED;
                };
        return new RekindleException(code, state.length() == 5 ? state : code.sqlState(), messageOf(cause), null);
    }

    static RekindleException of(ErrorCode code, SQLException cause) {
        return new RekindleException(code, messageOf(cause));
    }

    public static String messageOf(SQLException cause) {
        return CONNECTION_NUMBER.matcher(String.valueOf(cause.getMessage())).replaceFirst("");
    }
}
