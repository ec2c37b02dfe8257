package dev.rekindle.sources;

import dev.rekindle.sources.analysis.Fingerprints;
import dev.rekindle.sources.wire.Command;
import dev.rekindle.sources.wire.Row;
import dev.rekindle.sources.wire.Session;

/**
 * Where one server stands.
 *
 * @param run identifies the database and this run of its server
 * @param log how far a primary has written, or a standby has replayed
 * @param paused it is a standby whose replay has been paused
 * @param defaults a fingerprint of what is set for the database and for {@code user}
 * @param reloadedAt when the configuration was last read, in microseconds from 1970, as is {@code clock}
 */
record ServerState(
        String run,
        boolean standby,
        long log,
        boolean paused,
        String user,
        String defaults,
        long reloadedAt,
        long clock) {
    private static final String READ = """
            select %s, pg_is_in_recovery(),
              case when pg_is_in_recovery() then pg_last_wal_replay_lsn() else pg_current_wal_insert_lsn() end - '0/0',
              case when pg_is_in_recovery() then pg_is_wal_replay_paused() end, session_user,
              array(select s.xmin from pg_db_role_setting s
                    where s.setdatabase in (0, (select oid from pg_database where datname = current_database()))
                      and s.setrole in (0, (select oid from pg_roles where rolname = coalesce(nullif($1, ''), session_user)))
                    order by s.setdatabase, s.setrole),
              (extract(epoch from pg_conf_load_time()) * 1000000)::int8,
              (extract(epoch from clock_timestamp()) * 1000000)::int8
            """.formatted(Fingerprints.SERVER);

    static ServerState of(Session session) {
        return of(session, "");
    }

    /** With the defaults of another user than the session's. */
    static ServerState of(Session session, String user) {
        Row row = session.one(Command.of(READ, user));
        return new ServerState(
                row.text(0),
                row.flag(1),
                row.number(2),
                row.flag(3),
                row.text(4),
                row.text(5),
                row.number(6),
                row.number(7));
    }
}
