package dev.rekindle.cache.postgres;

import com.google.common.io.ByteArrayDataInput;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import java.util.Optional;

/**
 * A request to cancel a session's statement, or to end the session.
 *
 * @param proof the session's secret, or the name of the user who asks, as {@code sender} requires
 */
record Signal(int id, boolean terminates, Sender sender, String proof) {
    private static final int FORMAT = 1;

    enum Sender {
        SECRET_HOLDER,
        USER,
        ADMINISTRATOR
    }

    /** Empty for another version's format. */
    static Optional<Signal> fromBytes(byte[] bytes) {
        ByteArrayDataInput in = ByteStreams.newDataInput(bytes);
        return in.readByte() != FORMAT
                ? Optional.empty()
                : Optional.of(new Signal(in.readInt(), in.readBoolean(), Sender.valueOf(in.readUTF()), in.readUTF()));
    }

    byte[] toBytes() {
        ByteArrayDataOutput out = ByteStreams.newDataOutput();
        out.writeByte(FORMAT);
        out.writeInt(id);
        out.writeBoolean(terminates);
        out.writeUTF(sender.name());
        out.writeUTF(proof);
        return out.toByteArray();
    }

    boolean mayReach(Backends.Backend backend) {
        return switch (sender) {
            case SECRET_HOLDER -> proof.equals(Integer.toString(backend.secret()));
            case USER -> proof.equals(backend.user());
            case ADMINISTRATOR -> true;
        };
    }
}
