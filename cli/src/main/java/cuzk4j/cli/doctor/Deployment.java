package cuzk4j.cli.doctor;

import cuzk4j.command.options.PackagedService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who will run the daemon, and who will call it.
 *
 * @param service whether it is our systemd service, whose socket unit listens for it and whose files are read-only
 */
record Deployment(Account daemon, Optional<Account> curio, boolean service) {
    private static final String SERVICE_USER = "cuzk4j";

    /** The service's configuration file means the service. The users are null unless the operator named them. */
    static Deployment of(Optional<Path> config, @Nullable String user, @Nullable String curioUser) throws IOException {
        boolean service = config.map(file -> file.toAbsolutePath().normalize().equals(PackagedService.HERE.config()))
                        .orElse(false)
                && hasUnits();
        String name = user == null && service ? SERVICE_USER : user;
        return new Deployment(
                name == null ? Account.current() : Account.named(name),
                curioUser == null ? Account.running("curio") : Optional.of(Account.named(curioUser)),
                service);
    }

    static boolean hasUnits() {
        return Stream.of("/etc", "/usr/lib", "/lib")
                .anyMatch(root -> Files.exists(Path.of(root, "systemd/system/cuzk4j.socket")));
    }

    boolean canWrite(Path file) {
        return service
                ? file.startsWith("/var/lib/cuzk4j") || file.startsWith("/var/cache/cuzk4j")
                : daemon.canCreate(file);
    }
}
