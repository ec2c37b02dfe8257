package dev.rekindle.testkit;

/** One of Rekindle's services in a process of its own. */
public record Service(Program program, Endpoint endpoint) implements AutoCloseable {
    @Override
    public void close() {
        program.close();
    }
}
