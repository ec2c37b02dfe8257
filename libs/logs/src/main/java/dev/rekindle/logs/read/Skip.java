package dev.rekindle.logs.read;

/** Why a statement in a log is not taken. */
public enum Skip {
    WRITE("a write"),
    LOCKING("a read that locks rows"),
    OTHER("not a query, such as BEGIN, SET or SHOW"),
    MISSING_PARAMETERS("its parameters are not in the log"),
    CUT_PARAMETERS("a parameter is cut short, as log_parameter_max_length does"),
    UNFINISHED("it ends inside a quotation or a comment"),
    TOO_LONG("it is longer than 60,000 characters"),
    NOT_TEXT("it is not valid text in this encoding: see --encoding"),
    FROM_REKINDLE("Rekindle sent it, and has counted it already"),
    OTHER_DATABASE("it ran on another database: see --database"),
    OVER_LIMIT("it was read too seldom to be among those taken: see --limit");

    private final String why;

    Skip(String why) {
        this.why = why;
    }

    public String why() {
        return why;
    }
}
