package dev.rekindle.flows;

import dev.rekindle.testkit.Postgres;
import dev.rekindle.testkit.Scratch;

/** The database and the loader that the tests share. */
final class Yard {
    static final Postgres POSTGRES = Postgres.start("timezone = 'Asia/Kolkata'");
    static final Site YARD = open();

    private Yard() {}

    private static Site open() {
        Scratch scratch = Scratch.create("flows");
        Runtime.getRuntime().addShutdownHook(new Thread(scratch::close));
        return new Site(scratch.path(), POSTGRES.url()).work();
    }
}
