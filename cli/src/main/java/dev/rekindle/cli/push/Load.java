package dev.rekindle.cli.push;

import java.io.IOException;
import java.util.List;

/** What one push sends. */
public interface Load {
    /** The tables that it is for, if that is known before the dataset's are. */
    List<String> tables();

    /** Zero if it is not known. */
    long bytesToSend();

    void sendWith(Sender sender) throws IOException, InterruptedException;
}
