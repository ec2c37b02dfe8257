package dev.rekindle.cli.push;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemLoopException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The files that were named, and those in the folders that were, by name. Hidden ones in folders are left out. */
public final class Inputs {
    private final Collection<Path> paths;
    private long bytes;

    /** {@code named} says that it was not merely found in a folder. */
    record File(Path path, long size, boolean named) {}

    interface Visitor {
        void visit(File file) throws IOException, InterruptedException;
    }

    /** Refuses paths that overlap, whose rows would be loaded twice. */
    public Inputs(List<Path> given) throws IOException, InterruptedException {
        paths = List.copyOf(given);
        Set<Path> real = new HashSet<>();
        for (Path path : paths) {
            if (!Files.isReadable(path) || !(Files.isRegularFile(path) || Files.isDirectory(path))) {
                throw new IOException(path
                        + (Files.exists(path) ? " is not a file or a folder that can be read." : " does not exist."));
            }
            if (!real.add(path.toRealPath())) {
                throw new IOException(path + " is given twice.");
            }
        }
        for (Path path : real) {
            for (Path parent = path.getParent(); parent != null; parent = parent.getParent()) {
                if (real.contains(parent)) {
                    throw new IOException(path + " is given, and so is a folder that holds it.");
                }
            }
        }
        forEach(file -> bytes += file.size());
    }

    public long bytes() {
        return bytes;
    }

    void forEach(Visitor visitor) throws IOException, InterruptedException {
        for (Path path : paths) {
            walk(path, true, new HashSet<>(), visitor);
        }
    }

    /** Hidden, or left by macOS or by an open spreadsheet. */
    static boolean isClutter(String name) {
        return name.startsWith(".") || name.startsWith("~$") || name.equals("__MACOSX");
    }

    private static void walk(Path path, boolean named, Set<Path> folders, Visitor visitor)
            throws IOException, InterruptedException {
        BasicFileAttributes attributes;
        List<String> names = new ArrayList<>();
        try {
            attributes = Files.readAttributes(path, BasicFileAttributes.class);
            if (attributes.isDirectory()) {
                if (!folders.add(path.toRealPath())) {
                    throw new FileSystemLoopException("a link leads to it a second time");
                }
                try (DirectoryStream<Path> entries = Files.newDirectoryStream(path)) {
                    entries.forEach(entry -> names.add(entry.getFileName().toString()));
                }
            }
        } catch (IOException | DirectoryIteratorException e) {
            throw new IOException("%s cannot be read (%s).".formatted(path, e), e);
        }
        if (attributes.isRegularFile()) {
            visitor.visit(new File(path, attributes.size(), named));
        }
        Collections.sort(names);
        for (String name : names) {
            if (!isClutter(name)) {
                walk(path.resolve(name), false, folders, visitor);
            }
        }
    }
}
