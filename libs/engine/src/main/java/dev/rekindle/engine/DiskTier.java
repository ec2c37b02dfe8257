package dev.rekindle.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.rekindle.core.FieldDigest;
import dev.rekindle.core.Keeper;
import dev.rekindle.core.Threads;
import dev.rekindle.core.coherence.FillToken;
import dev.rekindle.core.query.Result;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Predicate;
import javax.crypto.Cipher;
import javax.crypto.SecretKey;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Results that this node's memory has no room for, a file for each fill. Whether one may be served is the ledger's to say.
 *
 * <p>Each file is sealed with its token under a key that exists only in this process. So one that is damaged, swapped or left
 * by a crash cannot be read, and counts as a miss. One thread does all the file work, in order, so no write can land after the
 * deletion that was asked for later.
 */
public final class DiskTier implements AutoCloseable {
    private static final String SUFFIX = ".result";
    private static final int NONCE = 12;
    private static final int TAG_BITS = 128;
    private static final int BLOCK = 4_096;
    private static final long MAX_QUEUED = Runtime.getRuntime().maxMemory() / 16;
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private final ExecutorService thread = Threads.timer("result-disk");
    private final SecureRandom random = new SecureRandom();
    private final AtomicLong queued = new AtomicLong();
    private final LongAdder failures = new LongAdder();
    private final Keeper<FillToken, Boolean> index;
    private final SecretKey secret;
    private final FileChannel lock;
    private final Path directory;

    /** Makes a private directory of its own under {@code parent}, or empties the one that an earlier process left. */
    public DiskTier(Path parent, long bytes) throws IOException {
        this.directory = Files.createDirectories(parent.resolve("rekindle-results"));
        if (!Files.isDirectory(directory, LinkOption.NOFOLLOW_LINKS)) {
            throw new IOException(directory + " is a link");
        }
        Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwx------"));
        this.lock = FileChannel.open(directory.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (lock.tryLock() == null) {
            lock.close();
            throw new IOException("another process is using " + directory);
        }
        try (var left = Files.newDirectoryStream(directory, "*" + SUFFIX)) {
            for (Path file : left) {
                Files.delete(file);
            }
        }
        this.secret = new SecretKeySpec(randomBytes(32), "AES");
        this.index = new Keeper<>(bytes, (token, held) -> delete(token));
    }

    public long bytes() {
        return index.bytes();
    }

    public long failures() {
        return failures.sum();
    }

    /** Does nothing if the disk is behind. */
    void put(FillToken token, Result result) {
        int size = result.rows().size();
        if (index.get(token) != null || queued.get() + size > MAX_QUEUED) {
            return;
        }
        long blocks = (size + 64L * result.columns().size() + 64) / BLOCK + 1;
        queued.addAndGet(size);
        index.put(token, true, blocks * BLOCK, result.costMicros());
        attempt(token, () -> {
            queued.addAndGet(-size);
            if (index.contains(token)) {
                write(token, result);
            }
            return Optional.empty();
        });
    }

    CompletableFuture<Optional<Result>> result(FillToken token) {
        return index.get(token) == null
                ? completedFuture(Optional.empty())
                : attempt(token, () -> index.contains(token) ? read(token) : Optional.empty())
                        .completeOnTimeout(Optional.empty(), PATIENCE.toNanos(), NANOSECONDS);
    }

    void forget(FillToken token) {
        if (index.remove(token, held -> true)) {
            delete(token);
        }
    }

    /** Blocks until their files are gone, and those of all that were forgotten before. */
    void forgetAll(Predicate<FillToken> chosen) {
        index.removeAll((token, held) -> chosen.test(token)).forEach(this::delete);
        CompletableFuture.runAsync(() -> {}, thread).join();
    }

    @Override
    public void close() throws IOException {
        forgetAll(token -> true);
        lock.close();
    }

    private void write(FillToken token, Result result) throws IOException, GeneralSecurityException {
        byte[] nonce = randomBytes(NONCE);
        byte[] sealed = cipher(Cipher.ENCRYPT_MODE, token, nonce).doFinal(result.toStored());
        try (OutputStream out = Channels.newOutputStream(Files.newByteChannel(
                fileOf(token),
                Set.of(StandardOpenOption.CREATE, StandardOpenOption.TRUNCATE_EXISTING, StandardOpenOption.WRITE),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))))) {
            out.write(nonce);
            out.write(sealed);
        }
    }

    private Optional<Result> read(FillToken token) throws IOException, GeneralSecurityException {
        byte[] file = Files.readAllBytes(fileOf(token));
        return Result.fromBytes(cipher(Cipher.DECRYPT_MODE, token, file).doFinal(file, NONCE, file.length - NONCE));
    }

    private void delete(FillToken token) {
        thread.execute(() -> deleteNow(token));
    }

    private void deleteNow(FillToken token) {
        try {
            Files.deleteIfExists(fileOf(token));
        } catch (IOException e) {
            failures.increment();
        }
    }

    /** What waits for it goes on elsewhere, since it may need this thread. */
    private CompletableFuture<Optional<Result>> attempt(FillToken token, Callable<Optional<Result>> work) {
        CompletableFuture<Optional<Result>> outcome = new CompletableFuture<>();
        thread.execute(() -> {
            try {
                Optional<Result> found = work.call();
                outcome.completeAsync(() -> found);
            } catch (Exception e) {
                failures.increment();
                index.remove(token, held -> true);
                deleteNow(token);
                outcome.completeAsync(Optional::empty);
            }
        });
        return outcome;
    }

    private Cipher cipher(int mode, FillToken token, byte[] startsWithNonce) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(mode, secret, new GCMParameterSpec(TAG_BITS, startsWithNonce, 0, NONCE));
        cipher.updateAAD(token.id().getBytes(UTF_8));
        return cipher;
    }

    private Path fileOf(FillToken token) {
        return directory.resolve(new FieldDigest().text(token.id()).hash() + SUFFIX);
    }

    private byte[] randomBytes(int count) {
        byte[] bytes = new byte[count];
        random.nextBytes(bytes);
        return bytes;
    }
}
