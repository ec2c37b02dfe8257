package dev.rekindle.testkit;

import kafka.Kafka;
import kafka.tools.StorageTool;

/** Formats a broker's storage if it is new, and runs the broker, at the price of one JVM start instead of two. */
final class BrokerMain {
    private static final String CLUSTER_ID = "cmVraW5kbGUtdGVzdGtpdA";

    private BrokerMain() {}

    /** Takes the path of {@code server.properties}. */
    public static void main(String[] arguments) {
        String[] format = {"format", "--ignore-formatted", "--cluster-id", CLUSTER_ID, "--config", arguments[0]};
        StorageTool.execute(format, System.out);
        Kafka.main(arguments);
    }
}
