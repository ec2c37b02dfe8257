package dev.rekindle.cluster.infinispan;

import com.google.common.io.ByteArrayDataInput;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import dev.rekindle.core.coherence.Epoch;
import dev.rekindle.core.coherence.FillToken;
import dev.rekindle.core.coherence.Progress;
import dev.rekindle.core.coherence.ResultStore.Claim;
import java.util.Optional;

/** A claim as the cluster holds it. */
final class StoredClaim {
    private static final int FORMAT = 1;

    private StoredClaim() {}

    static byte[] write(Claim claim) {
        ByteArrayDataOutput out = ByteStreams.newDataOutput();
        out.writeByte(FORMAT);
        out.writeUTF(claim.token().id());
        out.writeUTF(claim.progress().epoch().server());
        out.writeLong(claim.progress().epoch().openedAt());
        out.writeLong(claim.progress().sequence());
        out.writeLong(claim.progress().heartbeat());
        out.writeBoolean(claim.background());
        return out.toByteArray();
    }

    /** Empty for another version's format, so that each version runs the query for itself. */
    static Optional<Claim> read(byte[] bytes) {
        ByteArrayDataInput in = ByteStreams.newDataInput(bytes);
        if (in.readByte() != FORMAT) {
            return Optional.empty();
        }
        return Optional.of(new Claim(
                new FillToken(in.readUTF()),
                new Progress(new Epoch(in.readUTF(), in.readLong()), in.readLong(), in.readLong()),
                in.readBoolean()));
    }
}
