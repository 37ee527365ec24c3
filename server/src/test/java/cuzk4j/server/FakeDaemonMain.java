package cuzk4j.server;

import cuzk4j.engine.Engine;
import cuzk4j.engine.fake.FakeCard;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.server.config.Config;
import cuzk4j.server.log.Logging;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The daemon as a process of its own, on a fake card. */
final class FakeDaemonMain {
    enum Card {
        SOUND,
        /** Sound, and its engine warms up and watches its files, as a real one does. */
        WATCHED,
        /** Finishes only WinningPoSts. */
        STUCK,
        WRONG
    }

    private FakeDaemonMain() {}

    /** Each setting is {@code key=value}. The file {@code cuzk.toml} in the directory is read too, if there is one. */
    static List<String> command(Path directory, Card card, String... settings) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Xmx1g",
                "-cp",
                System.getProperty("java.class.path"),
                FakeDaemonMain.class.getName(),
                directory.toString(),
                card.name()));
        command.addAll(List.of(settings));
        return command;
    }

    static void main(String[] arguments) throws IOException {
        FakeCard card = new FakeCard(0);
        switch (Card.valueOf(arguments[1])) {
            case SOUND, WATCHED -> {}
            case STUCK -> card.hold(Lane.BULK);
            case WRONG -> card.answerWrongly();
        }
        Map<String, String> settings = new HashMap<>();
        for (String setting : List.of(arguments).subList(2, arguments.length)) {
            settings.put(setting.split("=", 2)[0], setting.split("=", 2)[1]);
        }
        // systemd-socket-activate drops the variable that keeps tests out of the user's history.
        if (System.getenv("XDG_STATE_HOME") == null) {
            settings.putIfAbsent("history.directory", arguments[0]);
        }
        Path file = Path.of(arguments[0], "cuzk.toml");
        Config config = Files.exists(file) ? Config.load(file, settings) : Config.defaults(settings);
        Logging.configure(config);
        System.exit(Daemon.serve(
                config,
                () -> Card.valueOf(arguments[1]) == Card.WATCHED
                        ? new Engine(
                                config.engine(), List.of(card.spec()), ParameterStore.seeded(Path.of(arguments[0]), 1))
                        : TestDaemon.engine(config, card, Path.of(arguments[0]))));
    }
}
