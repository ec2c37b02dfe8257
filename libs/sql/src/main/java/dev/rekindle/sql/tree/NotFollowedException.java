package dev.rekindle.sql.tree;

/** The SQL may well be valid, but nothing can safely be concluded from it. The message names what was in the way. */
public final class NotFollowedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public NotFollowedException(String obstacle) {
        super(obstacle, null, false, false);
    }
}
