package dev.rekindle.testkit;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** S3Proxy in a process of its own, on loopback, with one bucket. It checks each request's signature. */
public final class S3Server implements AutoCloseable {
    public static final String LOCATION = "s3://datasets/some/prefix";
    public static final String REGION = "us-east-1";
    public static final String KEY = "rekindle";

    private final int port = Ports.free();
    private final String secret = UUID.randomUUID().toString();
    private final Scratch scratch = Scratch.create("s3");
    private final Cleanup cleanup = Cleanup.register(scratch::close);
    private final Program program;

    private S3Server() {
        Path buckets = scratch.path().resolve("buckets");
        Path settings = scratch.path().resolve("s3proxy.conf");
        Unchecked.run(() -> Files.createDirectories(buckets.resolve("datasets")));
        Unchecked.run(() -> Files.writeString(settings, """
                s3proxy.endpoint=%s
                s3proxy.authorization=aws-v4
                s3proxy.identity=%s
                s3proxy.credential=%s
                jclouds.provider=filesystem
                jclouds.identity=unused
                jclouds.credential=unused
                jclouds.filesystem.basedir=%s
                """.formatted(endpoint(), KEY, secret, buckets)));
        String jar = Repository.file("testkit/target/s3proxy.jar").toString();
        program = new Program(
                "s3",
                Program.java(List.of("-jar", jar, "--properties", settings.toString())),
                Map.of(),
                () -> Ports.isListening(port));
    }

    public static S3Server start() {
        S3Server server = new S3Server();
        server.program.start();
        return server;
    }

    public URI endpoint() {
        return URI.create("http://" + Ports.address(port));
    }

    public String secret() {
        return secret;
    }

    /** Has Rekindle keep its datasets here. */
    public Map<String, String> environment() {
        return Map.of(
                "REKINDLE_DATASETS_STORE", LOCATION,
                "REKINDLE_DATASETS_S3_ENDPOINT", endpoint().toString(),
                "REKINDLE_DATASETS_S3_REGION", REGION,
                "REKINDLE_DATASETS_S3_ACCESS_KEY", KEY,
                "REKINDLE_DATASETS_S3_SECRET_KEY", "env:S3_SECRET",
                "S3_SECRET", secret);
    }

    @Override
    public void close() {
        program.close();
        cleanup.run();
    }
}
