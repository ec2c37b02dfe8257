package dev.rekindle.sources.jdbc;

import com.google.common.collect.ImmutableList;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.source.SourceUrl;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * The JDBC drivers in a folder. They see none of Rekindle's own classes, and it is looked through for each connection, so a
 * jar can be added without a restart.
 */
final class Drivers {
    private static final Map<List<Path>, List<Driver>> LOADED = new ConcurrentHashMap<>();

    private Drivers() {}

    static Connection connect(Path folder, SourceUrl url, Properties login) throws SQLException {
        String text = url.database();
        for (Driver driver : LOADED.computeIfAbsent(jarsIn(folder), Drivers::load)) {
            try {
                if (driver.acceptsURL(text)) {
                    return driver.connect(text, login);
                }
            } catch (SQLException e) {
                throw new SQLException(String.valueOf(e.getMessage()).replace(text, url.toString()), e.getSQLState());
            }
        }
        throw new RekindleException(
                ErrorCode.SOURCE_UNAVAILABLE,
                "No driver takes a URL that begins %s. Put its jar in the folder that rekindle.drivers names, %s."
                        .formatted(url, folder));
    }

    private static List<Path> jarsIn(Path folder) {
        try (Stream<Path> files = Files.isDirectory(folder) ? Files.list(folder) : Stream.of()) {
            return files.filter(file -> file.toString().endsWith(".jar"))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new RekindleException(ErrorCode.SOURCE_UNAVAILABLE, "The folder of drivers cannot be read: " + e);
        }
    }

    private static List<Driver> load(List<Path> jars) {
        try {
            URL[] urls = new URL[jars.size()];
            for (int i = 0; i < urls.length; i++) {
                urls[i] = jars.get(i).toUri().toURL();
            }
            return ImmutableList.copyOf(
                    ServiceLoader.load(Driver.class, new URLClassLoader(urls, ClassLoader.getPlatformClassLoader())));
        } catch (IOException | ServiceConfigurationError | LinkageError e) {
            throw new RekindleException(ErrorCode.SOURCE_UNAVAILABLE, "A JDBC driver cannot be loaded: " + e);
        }
    }
}
