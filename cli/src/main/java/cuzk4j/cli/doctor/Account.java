package cuzk4j.cli.doctor;

import static java.util.stream.Collectors.joining;

import cuzk4j.command.terminal.CommandFailure;
import cuzk4j.support.Text;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A user of this host, and which files it may use. The kernel judges for the user who runs the command. For another,
 * the files' modes do, so an access control list is not seen.
 *
 * @param groups the primary one first
 */
record Account(String name, long uid, List<Long> groups, boolean self) {
    /** A file or directory whose mode stops a user, and the mode bit that would not, such as {@code o+x}. */
    record Obstacle(Path path, String bit) {
        static String remedy(List<Obstacle> obstacles) {
            return obstacles.stream()
                    .map(obstacle -> "chmod " + obstacle.bit + " " + Text.shellWord(obstacle.path))
                    .collect(joining(" && ", "as root, run: ", ""));
        }
    }

    static Account current() throws IOException {
        return ofProcess(Path.of("/proc/self"), System.getProperty("user.name"), true);
    }

    /** Asks {@code id}, which also knows the users of a directory service. */
    static Account named(String name) throws IOException {
        long uid = id("-u", name).getFirst();
        Account current = current();
        return uid == current.uid ? current : new Account(name, uid, id("-G", name), false);
    }

    /** The user of a running program, with the groups that it had when it started. */
    static Optional<Account> running(String program) throws IOException {
        try (Stream<Path> entries = Files.list(Path.of("/proc"))) {
            return entries.flatMap(process -> ifRunning(process, program).stream())
                    .findFirst();
        }
    }

    private static Optional<Account> ifRunning(Path process, String program) {
        try {
            return Files.readString(process.resolve("comm")).strip().equals(program)
                    ? Optional.of(ofProcess(process, Files.getOwner(process).getName(), false))
                    : Optional.empty();
        } catch (IOException _) {
            // It is no process, or has ended.
            return Optional.empty();
        }
    }

    private static Account ofProcess(Path process, String name, boolean self) throws IOException {
        String status = Files.readString(process.resolve("status"), StandardCharsets.ISO_8859_1);
        List<Long> groups = Stream.concat(
                        field(status, "Gid").stream().skip(1).limit(1), field(status, "Groups").stream())
                .toList();
        return new Account(name, field(status, "Uid").get(1), groups, self);
    }

    private static List<Long> field(String status, String key) {
        Matcher line = Pattern.compile("(?m)^" + key + ":(.*)$").matcher(status);
        return numbers(line.find() ? line.group(1) : "");
    }

    private static List<Long> id(String option, String name) throws IOException {
        Process id = new ProcessBuilder("id", option, "--", name)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        List<Long> numbers = numbers(new String(id.getInputStream().readAllBytes(), StandardCharsets.US_ASCII));
        if (numbers.isEmpty()) {
            throw new CommandFailure("this host has no user '" + name + "'");
        }
        return numbers;
    }

    private static List<Long> numbers(String text) {
        return Pattern.compile("\\d+")
                .matcher(text)
                .results()
                .map(number -> Long.parseLong(number.group()))
                .toList();
    }

    boolean isRoot() {
        return uid == 0;
    }

    /** What stops this user from using a file that exists, on the way to it and at the end of its links too. */
    List<Obstacle> obstacles(Path file, AccessMode mode) {
        Path named = file.toAbsolutePath();
        Path real = realPath(named);
        return Stream.concat(
                        Stream.concat(directoriesAbove(named).stream(), directoriesAbove(real).stream())
                                .map(Account::realPath)
                                .distinct()
                                .flatMap(directory -> obstacle(directory, AccessMode.EXECUTE).stream()),
                        obstacle(real, mode).stream())
                .toList();
    }

    /** Whether this user can write the file, or make it with the directories that it lacks. */
    boolean canCreate(Path file) {
        Path existing = nearestExisting(file);
        return obstacles(existing, AccessMode.WRITE).isEmpty()
                && (existing.equals(file.toAbsolutePath()) || Files.isDirectory(existing));
    }

    static Path nearestExisting(Path file) {
        Path path = file.toAbsolutePath();
        Path parent = path.getParent();
        return parent == null || Files.exists(path) ? path : nearestExisting(parent);
    }

    private static List<Path> directoriesAbove(Path file) {
        List<Path> directories = new ArrayList<>();
        for (Path above = file.getParent(); above != null; above = above.getParent()) {
            directories.addFirst(above);
        }
        return directories;
    }

    private static Path realPath(Path file) {
        try {
            return file.toRealPath();
        } catch (IOException _) {
            return file;
        }
    }

    private Optional<Obstacle> obstacle(Path path, AccessMode mode) {
        int bits;
        int place;
        try {
            bits = (int) Files.getAttribute(path, "unix:mode");
            place = uid == number(path, "uid") ? 2 : groups.contains(number(path, "gid")) ? 1 : 0;
        } catch (IOException _) {
            // It lies behind a directory that we cannot enter either, which is an obstacle of its own.
            return Optional.empty();
        }
        int shift = switch (mode) {
            case READ -> 2;
            case WRITE -> 1;
            case EXECUTE -> 0;
        };
        boolean allowed = self ? kernelAllows(path, mode) : isRoot() || (bits >> (3 * place + shift) & 1) == 1;
        return allowed
                ? Optional.empty()
                : Optional.of(new Obstacle(path, "ogu".charAt(place) + "+" + "xwr".charAt(shift)));
    }

    /** A file's {@code uid} or {@code gid}. */
    static long number(Path path, String attribute) throws IOException {
        return Integer.toUnsignedLong((int) Files.getAttribute(path, "unix:" + attribute));
    }

    private static boolean kernelAllows(Path path, AccessMode mode) {
        return switch (mode) {
            case READ -> Files.isReadable(path);
            case WRITE -> Files.isWritable(path);
            case EXECUTE -> Files.isExecutable(path);
        };
    }
}
